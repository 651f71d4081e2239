package ocl;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;

/**
 * OCL's arithmetic, where {@code int} and {@code long} could overflow. An integer has any size, a real
 * is a double, and a result that is not finite is invalid.
 */
public final class Numbers {
    private Numbers() {}

    /** Returns a real, and is invalid if it is not finite. */
    public static double finite(double x) {
        Ocl.require(Double.isFinite(x), "a number is not finite");
        return x;
    }

    /** Returns the infinity with a sign. The positive one is OCL's *. */
    public static double infinity(int sign) {
        return sign * Double.POSITIVE_INFINITY;
    }

    /** Reads an UnlimitedNatural, in which -1 stands for *. */
    public static Number unlimited(Number n) {
        return n != null && n.longValue() == -1 ? Double.valueOf(Double.POSITIVE_INFINITY) : n;
    }

    /** Returns a + b. */
    public static Number add(Number a, Number b) {
        return apply(a, b, BigInteger::add, Double::sum);
    }

    /** Returns a - b. */
    public static Number subtract(Number a, Number b) {
        return apply(a, b, BigInteger::subtract, (x, y) -> x - y);
    }

    /** Returns a * b. */
    public static Number multiply(Number a, Number b) {
        return apply(a, b, BigInteger::multiply, (x, y) -> x * y);
    }

    /** Returns a / b, which is real. */
    public static double divide(Number a, Number b) {
        return finite(real(a) / real(b));
    }

    /** Divides integers, rounding towards zero. */
    public static Number div(Number a, Number b) {
        return shrink(integer(a).divide(divisor(b)));
    }

    /** Returns the remainder of {@link #div}. */
    public static Number mod(Number a, Number b) {
        return shrink(integer(a).remainder(divisor(b)));
    }

    /** Returns the absolute value. */
    public static Number abs(Number a) {
        return real(a) < 0 ? subtract(0, a) : a;
    }

    /** Returns the greatest integer that is not above a. */
    public static Number floor(Number a) {
        return isInteger(a) ? a : shrink(integer(Math.floor(real(a))));
    }

    /** Returns the nearest integer, and the greater of two. */
    public static Number round(Number a) {
        return isInteger(a) || real(a) - Math.floor(real(a)) < 0.5 ? floor(a) : floor(Math.ceil(real(a)));
    }

    /** Returns a number that is not negative, and is otherwise invalid. */
    public static Number toUnlimitedNatural(Number a) {
        Ocl.require(a.doubleValue() >= 0, "a natural number is negative");
        return a;
    }

    /** Returns an integer or null, and is invalid for a real. */
    public static Number requireInteger(Number a) {
        Ocl.require(a == null || isInteger(a), "a real is no integer");
        return a;
    }

    /** Returns the sum of numbers of any size. */
    public static Number sum(Collection<? extends Number> numbers) {
        Number total = 0L;
        for (Number number : numbers) {
            total = add(total, Ocl.defined(number));
        }
        return total;
    }

    /** Returns the sum of integers of 32 bits, which cannot overflow. */
    public static long sumInts(Collection<Integer> numbers) {
        return numbers.stream().mapToLong(Ocl::defined).sum();
    }

    /** Reads a decimal integer of any size. */
    public static BigInteger bigInteger(String digits) {
        return new BigInteger(digits);
    }

    /** Reads a decimal fraction of any size. */
    public static BigDecimal bigDecimal(String digits) {
        return new BigDecimal(digits);
    }

    static boolean isInteger(Number n) {
        return !(n instanceof Double || n instanceof Float || n instanceof BigDecimal);
    }

    static int compare(Number a, Number b) {
        double x = a.doubleValue();
        double y = b.doubleValue();
        if (isInteger(a) && isInteger(b) || x == y && Double.isFinite(x) && Math.abs(x) >= 0x1p53) {
            return integer(a).compareTo(integer(b));
        }
        return x == y ? 0 : Double.compare(x, y);
    }

    /** Returns the one object that stands for all numbers that are equal to n. */
    static Number canonical(Number n) {
        if (n instanceof Integer || n instanceof Long) {
            return n.longValue();
        }
        return isWhole(n) ? shrink(integer(n)) : Double.valueOf(n.doubleValue());
    }

    /** Returns n as an instance of a type if it fits, and otherwise as it is. */
    static Number convert(Number n, Class<?> type) {
        if (type.isInstance(n)) {
            return n;
        }
        if (type == Double.class) {
            return n.doubleValue();
        }
        if (type == BigDecimal.class) {
            return isInteger(n) ? new BigDecimal(integer(n)) : BigDecimal.valueOf(real(n));
        }
        if (!isWhole(n)) {
            return n;
        }
        BigInteger whole = integer(n);
        if (type == Integer.class && whole.bitLength() < Integer.SIZE) {
            return whole.intValue();
        }
        return type == Long.class ? shrink(whole) : whole;
    }

    static Number shrink(BigInteger n) {
        return n.bitLength() < Long.SIZE ? Long.valueOf(n.longValue()) : n;
    }

    private static boolean isWhole(Number n) {
        return isInteger(n) || Double.isFinite(n.doubleValue()) && n.doubleValue() == Math.rint(n.doubleValue());
    }

    private static Number apply(Number a, Number b, BinaryOperator<BigInteger> exact, DoubleBinaryOperator rounded) {
        if (isInteger(a) && isInteger(b)) {
            return shrink(exact.apply(integer(a), integer(b)));
        }
        return finite(rounded.applyAsDouble(real(a), real(b)));
    }

    private static double real(Number n) {
        return isInteger(n) ? n.doubleValue() : finite(n.doubleValue());
    }

    private static BigInteger integer(Number n) {
        if (n instanceof BigInteger big) {
            return big;
        }
        return isInteger(n) ? BigInteger.valueOf(n.longValue()) : new BigDecimal(real(n)).toBigInteger();
    }

    private static BigInteger divisor(Number n) {
        Ocl.require(integer(n).signum() != 0, "a number is divided by zero");
        return integer(n);
    }
}

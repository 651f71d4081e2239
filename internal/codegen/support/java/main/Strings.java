package ocl;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.StringTokenizer;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** OCL's operations on strings. A character is a code point, and positions count from 1. */
public final class Strings {
    private Strings() {}

    /** Returns the number of characters. */
    public static int length(String s) {
        return s.codePointCount(0, s.length());
    }

    /** Returns the characters from one position to another, both included. */
    public static String substring(String s, int first, int last) {
        Ocl.require(1 <= first && first <= last && last <= length(s), "there are no characters at those positions");
        return s.substring(s.offsetByCodePoints(0, first - 1), s.offsetByCodePoints(0, last));
    }

    /** Returns the character at a position. */
    public static String characterAt(String s, int position) {
        return substring(s, position, position);
    }

    /** Returns the Sequence of the characters. */
    public static Collection<String> characters(String s) {
        return Items.of(Kind.SEQUENCE, s.codePoints().mapToObj(Character::toString).toList());
    }

    /** Returns the runs between delimiters, and if asked each delimiter too. */
    public static Collection<String> tokenize(String s, String delimiters, boolean withDelimiters) {
        StringTokenizer tokens = new StringTokenizer(s, delimiters, withDelimiters);
        return Items.of(Kind.SEQUENCE, Collections.list(tokens).stream().map(String.class::cast).toList());
    }

    /** Returns the first position of a part, or 0. */
    public static int indexOf(String s, String part) {
        return position(s, s.indexOf(part));
    }

    /** Returns the last position of a part, or 0. */
    public static int lastIndexOf(String s, String part) {
        return position(s, s.lastIndexOf(part));
    }

    private static int position(String s, int offset) {
        return offset < 0 ? 0 : s.codePointCount(0, offset) + 1;
    }

    /** Returns whether s starts with a part. */
    public static boolean startsWith(String s, String part) {
        return s.startsWith(part);
    }

    /** Returns whether s ends with a part. */
    public static boolean endsWith(String s, String part) {
        return s.endsWith(part);
    }

    /** Returns whether two strings differ at most in case. */
    public static boolean equalsIgnoreCase(String s, String other) {
        return s.equalsIgnoreCase(other);
    }

    /** Converts each character on its own, whatever the locale. A sharp s becomes SS. */
    public static String toUpperCase(String s) {
        return join(s.replace("\u00df", "SS").codePoints().map(Character::toUpperCase).toArray());
    }

    /** Converts each character on its own, whatever the locale. */
    public static String toLowerCase(String s) {
        return join(s.codePoints().map(Character::toLowerCase).toArray());
    }

    private static String join(int[] codePoints) {
        return new String(codePoints, 0, codePoints.length);
    }

    /** Drops spaces and control characters at both ends. */
    public static String trim(String s) {
        return s.trim();
    }

    /** Reads an integer of any size. */
    public static Number toInteger(String s) {
        Ocl.require(s.matches("[+-]?[0-9]+"), "a string is no integer");
        return Numbers.shrink(new BigInteger(s));
    }

    /** Reads a real. */
    public static double toReal(String s) {
        Ocl.require(s.matches("[+-]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][+-]?[0-9]+)?"), "a string is no number");
        return Numbers.finite(Double.parseDouble(s));
    }

    /** Returns whether s is "true". */
    public static boolean toBoolean(String s) {
        return s.equals("true");
    }

    /** Reads a date such as 2024-02-29T12:00:00Z. */
    public static Instant date(String s) {
        return Instant.parse(s);
    }

    /** Spells a string, a number, a Boolean, a literal or null. */
    public static String spell(Object value) {
        if (!(value instanceof Number number) || Numbers.isInteger(number)) {
            return String.valueOf(value);
        }
        double x = number.doubleValue();
        if (Double.isInfinite(x)) {
            return x > 0 ? "*" : "-Inf";
        }
        BigDecimal digits = BigDecimal.valueOf(x).stripTrailingZeros();
        if (x == 0 || 1e-6 <= Math.abs(x) && Math.abs(x) < 1e21) {
            return digits.toPlainString() + (digits.scale() <= 0 ? ".0" : "");
        }
        int exponent = digits.precision() - digits.scale() - 1;
        return digits.movePointLeft(exponent).stripTrailingZeros().toPlainString()
                + (exponent < 0 ? "e-" : "e+") + (Math.abs(exponent) < 10 ? "0" : "") + Math.abs(exponent);
    }

    /** Replaces every occurrence of a part. */
    public static String substituteAll(String s, String part, String replacement) {
        return s.replace(part, replacement);
    }

    /** Replaces the first occurrence of a part. */
    public static String substituteFirst(String s, String part, String replacement) {
        int at = s.indexOf(part);
        return at < 0 ? s : s.substring(0, at) + replacement + s.substring(at + part.length());
    }

    /** Returns whether all of s matches a regular expression. */
    public static boolean matches(String s, String pattern) {
        return wellFormed(() -> compile(pattern).matcher(s).matches());
    }

    /** Replaces every match of a regular expression. In the replacement $1 is a group. */
    public static String replaceAll(String s, String pattern, String replacement) {
        return wellFormed(() -> compile(pattern).matcher(s).replaceAll(replacement));
    }

    /** Replaces the first match of a regular expression. */
    public static String replaceFirst(String s, String pattern, String replacement) {
        return wellFormed(() -> compile(pattern).matcher(s).replaceFirst(replacement));
    }

    private static Pattern compile(String pattern) {
        return Pattern.compile(pattern, Pattern.UNIX_LINES);
    }

    private static <T> T wellFormed(Supplier<T> search) {
        try {
            return search.get();
        } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
            throw new InvalidValueException(malformed.getMessage());
        }
    }
}

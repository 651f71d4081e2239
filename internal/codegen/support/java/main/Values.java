package ocl;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.function.Predicate;

/** The checks that features and arguments share. */
final class Values {
    private Values() {}

    static boolean inRange(Collection<?> values, long min, long max) {
        return values.stream().allMatch(value -> Ocl.compare(value, min) >= 0 && Ocl.compare(value, max) <= 0);
    }

    static String outOfRange(long min, long max) {
        return "a value lies outside " + min + ".." + max;
    }

    static String miscount(int count, int lower, int upper) {
        return "the number of values is " + count + ", and must be "
                + (count < lower ? "at least " + lower : "at most " + upper);
    }

    static boolean areAllowed(Collection<?> values, Predicate<String> allows) {
        return values.stream().map(Values::spell).allMatch(allows);
    }

    static String notAllowed(String type) {
        return "a value does not belong to " + type;
    }

    /** Spells a value for a facet or as an ID, without rounding. */
    static String spell(Object value) {
        return value instanceof BigDecimal exact ? exact.stripTrailingZeros().toPlainString() : Strings.spell(value);
    }
}

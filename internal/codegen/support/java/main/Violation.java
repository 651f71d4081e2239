package ocl;

import java.util.Locale;

/**
 * A constraint that is not true of an object.
 *
 * @param kind the kind of the constraint
 * @param constraint its name, such as {@code Person::Adult} or {@code Person.name}
 * @param object the object for which it is false, null or invalid
 * @param detail what else is known, or the empty string
 */
public record Violation(Kind kind, String constraint, Entity object, String detail) {
    /** The kinds of constraints. */
    public enum Kind { MULTIPLICITY, RANGE, FACET, ID, KEY, CONTAINMENT, INVARIANT, PRECONDITION, POSTCONDITION }

    @Override
    public String toString() {
        String text = kind.name().toLowerCase(Locale.ROOT) + " " + constraint + " does not hold for " + object;
        return detail.isEmpty() ? text : text + ": " + detail;
    }
}

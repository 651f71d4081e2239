package ocl;

/** The kinds of OCL collections. */
public enum Kind {
    SET, ORDERED_SET, BAG, SEQUENCE;

    static Kind of(boolean ordered, boolean unique) {
        if (unique) {
            return ordered ? ORDERED_SET : SET;
        }
        return ordered ? SEQUENCE : BAG;
    }

    boolean isOrdered() {
        return this == ORDERED_SET || this == SEQUENCE;
    }

    boolean isUnique() {
        return this == SET || this == ORDERED_SET;
    }
}

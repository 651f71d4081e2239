package ocl;

import java.util.List;

/** A change was refused, and every object is as it was before. */
public final class ViolationException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient List<Violation> violations;

    ViolationException(List<Violation> violations) {
        super(violations.get(0) + (violations.size() > 1 ? " (and " + (violations.size() - 1) + " more)" : ""));
        this.violations = List.copyOf(violations);
    }

    /** Returns every constraint that the change would have broken. There is at least one. */
    public List<Violation> violations() {
        return violations;
    }

    /** Returns whether the constraint with that name is among the violations. */
    public boolean names(String constraint) {
        return violations.stream().anyMatch(violation -> violation.constraint().equals(constraint));
    }
}

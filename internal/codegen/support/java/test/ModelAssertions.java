package ocl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import java.util.Arrays;
import java.util.Collection;

/** The assertions of generated tests. */
public final class ModelAssertions {
    private ModelAssertions() {}

    /** Checks that a constraint refuses a change, and that every object stays as it was. */
    public static void assertRefused(Model model, Violation.Kind kind, String constraint, Runnable change) {
        String before = model.describe();
        try {
            change.run();
            fail("the change was accepted, but " + constraint + " should refuse it");
        } catch (ViolationException refusal) {
            assertTrue(refusal.violations().stream().anyMatch(v -> v.kind() == kind && v.constraint().equals(constraint)),
                    () -> constraint + " is not among " + refusal.violations());
        }
        assertEquals(before, model.describe(), "a refused change must leave no trace");
    }

    /** Checks that two values are equal, as OCL sees them. */
    public static void assertValue(Object expected, Object actual) {
        assertTrue(Ocl.equal(expected, actual), () -> "expected " + expected + " but was " + actual);
    }

    /** Checks the values of a collection. */
    public static void assertInOrder(Collection<?> actual, Object... expected) {
        assertValue(Items.of(Kind.SEQUENCE, Arrays.asList(expected)), OclCollections.convert(Kind.SEQUENCE, actual));
    }

    /** Checks the values of a collection, and how often each occurs. */
    public static void assertInAnyOrder(Collection<?> actual, Object... expected) {
        assertValue(Items.of(Kind.BAG, Arrays.asList(expected)), OclCollections.convert(Kind.BAG, actual));
    }
}

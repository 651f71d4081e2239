package ocl;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The guards of one call of an operation. */
public final class Contract {
    private final AbstractEntity receiver;
    private final List<Check> before = new ArrayList<>();
    private final List<Check> after = new ArrayList<>();
    private int start;
    private long lastOldId;
    private Object result;

    /** Starts a contract with no guards. */
    public Contract(AbstractEntity receiver) {
        this.receiver = receiver;
    }

    /** Bounds the number of values of an argument, of which null has none. */
    public void multiplicity(String name, Object argument, int lower, int upper) {
        int count = argument instanceof Collection<?> values ? values.size() : argument == null ? 0 : 1;
        before.add(new Check(Violation.Kind.MULTIPLICITY, name, receiver,
                () -> lower <= count && count <= upper, () -> Feature.miscount(count, lower, upper)));
    }

    /** Bounds each value of an integer argument. */
    public void range(String name, Object argument, long min, long max) {
        Collection<?> values = argument instanceof Collection<?> many ? many : OclCollections.asSet(argument);
        before.add(new Check(Violation.Kind.RANGE, name, receiver,
                () -> Feature.inRange(values, min, max), () -> Feature.outOfRange(min, max)));
    }

    /** Adds a precondition. */
    public void requires(String name, BooleanSupplier condition) {
        requires(name, condition, () -> null);
    }

    /** Adds a precondition with its author's account of a violation. */
    public void requires(String name, BooleanSupplier condition, Supplier<?> message) {
        before.add(new Check(Violation.Kind.PRECONDITION, name, receiver, condition, message));
    }

    /** Adds a postcondition. */
    public void ensures(String name, BooleanSupplier condition) {
        ensures(name, condition, () -> null);
    }

    /** Adds a postcondition with its author's account of a violation. */
    public void ensures(String name, BooleanSupplier condition, Supplier<?> message) {
        after.add(new Check(Violation.Kind.POSTCONDITION, name, receiver, condition, message));
    }

    /** Runs a body between the guards, as one change. */
    public void run(Runnable body) {
        call(() -> {
            body.run();
            return null;
        });
    }

    /** Runs a body with a result between the guards, as one change. */
    public <T> T call(Supplier<T> body) {
        Model model = receiver.model;
        return model.change(() -> {
            model.own(receiver);
            enforce(before);
            start = model.time();
            lastOldId = model.lastId();
            T value = body.get();
            result = value;
            enforce(after);
            return value;
        });
    }

    /** Returns what the body returned. */
    public <T> T result() {
        return Ocl.cast(result);
    }

    /** Evaluates an expression in the state before the body ran, as OCL's {@code @pre} does. */
    public <T> T atPre(Supplier<T> expression) {
        return receiver.model.at(start, expression);
    }

    /** Returns whether a value is an object that the body made. */
    public boolean oclIsNew(Object value) {
        return Ocl.defined(value) instanceof AbstractEntity object && object.id > lastOldId;
    }

    private static void enforce(List<Check> checks) {
        for (Check check : checks) {
            if (!check.holds()) {
                throw new ViolationException(List.of(check.violation()));
            }
        }
    }
}

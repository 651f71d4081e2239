package ocl;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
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
        int count = valuesOf(argument).size();
        before.add(new Check(Violation.Kind.MULTIPLICITY, name, receiver,
                () -> lower <= count && count <= upper, () -> Values.miscount(count, lower, upper)));
    }

    /** Bounds each value of an integer argument. */
    public void range(String name, Object argument, long min, long max) {
        before.add(new Check(Violation.Kind.RANGE, name, receiver,
                () -> Values.inRange(valuesOf(argument), min, max), () -> Values.outOfRange(min, max)));
    }

    /** Demands that the facets of a data type allow the spelling of each value of an argument. */
    public void facets(String name, Object argument, String type, Predicate<String> allows) {
        before.add(new Check(Violation.Kind.FACET, name, receiver,
                () -> Values.areAllowed(valuesOf(argument), allows), () -> Values.notAllowed(type)));
    }

    private static Collection<?> valuesOf(Object argument) {
        return argument instanceof Collection<?> many ? many : OclCollections.asSet(argument);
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

    /** Returns a value, and is invalid if that is an object that the body made. */
    public <T> T existing(T value) {
        Ocl.require(value == null || !oclIsNew(value), "a new object has no state before the call");
        return value;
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

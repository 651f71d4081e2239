package ocl;

import java.util.HashSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** One constraint of one object. */
final class Check {
    final Violation.Kind kind;
    final String name;
    final AbstractEntity object;
    private final BooleanSupplier condition;
    private final Supplier<?> message;
    /** What the condition read when a change was last accepted. */
    private Set<Watched> sources = new HashSet<>();

    Check(Violation.Kind kind, String name, AbstractEntity object, BooleanSupplier condition, Supplier<?> message) {
        this.kind = kind;
        this.name = name;
        this.object = object;
        this.condition = condition;
        this.message = message;
    }

    boolean holds() {
        return Ocl.holds(condition);
    }

    Violation violation() {
        Object text = Ocl.isUndefined(message) ? "" : message.get();
        return new Violation(kind, name, object, text.toString());
    }

    void watch(Set<Watched> read) {
        for (Watched source : sources) {
            source.readers.remove(this);
        }
        sources = read;
        for (Watched source : sources) {
            source.readers.add(this);
        }
    }
}

package ocl;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** What every generated class inherits: its features, its checks and its place in a model. */
public abstract class AbstractEntity implements Entity {
    final Model model;
    final long id;
    final List<Feature<?>> features = new ArrayList<>();
    final List<Check> checks = new ArrayList<>();
    /** The containment that holds this object, if any. */
    final One<Feature<?>> holder;
    /** False once the object is deleted, or the change that made it is undone. */
    boolean exists;
    /** Spells the ID, or gives null while there is none. It is null if the class has no ID. */
    Supplier<String> identifier;

    /** Adds an object to a model, which must be in the middle of a change. */
    @SuppressWarnings("this-escape")
    protected AbstractEntity(Model model) {
        this.model = model;
        this.id = model.nextId();
        this.holder = new One<>(this, "container");
        features.clear();
        model.adopt(this);
    }

    @Override
    public final Model model() {
        return model;
    }

    /** Declares an invariant, which is checked again whenever something that it read has changed. */
    protected final void invariant(String name, BooleanSupplier condition) {
        invariant(name, condition, () -> null);
    }

    /** Declares an invariant with its author's account of a violation. */
    protected final void invariant(String name, BooleanSupplier condition, Supplier<?> message) {
        addCheck(new Check(Violation.Kind.INVARIANT, name, this, condition, message));
    }

    final void addCheck(Check check) {
        checks.add(check);
        model.schedule(check);
    }

    final Feature<?> feature(String name) {
        for (Feature<?> feature : features) {
            if (feature.name.equals(name)) {
                return feature;
            }
        }
        throw new IllegalArgumentException(this + " has no feature " + name);
    }

    /** Returns what a hash table must hold for the values of those of some features that the object has. */
    final List<Object> key(List<String> names) {
        return features.stream().filter(feature -> names.contains(feature.name)).map(feature -> Ocl.key(feature.value())).toList();
    }

    final AbstractEntity container() {
        Feature<?> containment = holder.get();
        return containment == null ? null : containment.owner;
    }

    @Override
    public final boolean equals(Object other) {
        return this == other;
    }

    @Override
    public final int hashCode() {
        return Long.hashCode(id);
    }

    @Override
    public String toString() {
        return className() + "#" + id;
    }
}

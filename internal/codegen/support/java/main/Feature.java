package ocl;

import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * The values of one attribute or association end of one object. Every write can be undone, and keeps
 * the opposite end and the containment in step.
 *
 * @param <T> the type of a value
 */
public abstract class Feature<T> extends Watched {
    /** The upper bound {@code *}. */
    public static final int MANY = Integer.MAX_VALUE;

    final AbstractEntity owner;
    final String name;
    final Items<T> values;
    boolean isContainment;
    private boolean isIdentifier;
    private String opposite;

    Feature(AbstractEntity owner, String name, Kind kind) {
        this.owner = owner;
        this.name = name;
        this.values = new Items<>(kind);
        owner.features.add(this);
    }

    /** Names the other end of the association. */
    public final void opposite(String otherEnd) {
        opposite = otherEnd;
    }

    /** Makes the values parts of the owner. An object is a part of at most one other. */
    public final void containment() {
        isContainment = true;
    }

    /** Bounds the number of values. */
    public final void multiplicity(int lower, int upper) {
        owner.addCheck(new Check(Violation.Kind.MULTIPLICITY, name, owner,
                () -> lower <= read().size() && values.size() <= upper, () -> Values.miscount(values.size(), lower, upper)));
    }

    /** Bounds each value of an integer attribute. */
    public final void range(long min, long max) {
        owner.addCheck(new Check(Violation.Kind.RANGE, name, owner,
                () -> Values.inRange(read(), min, max), () -> Values.outOfRange(min, max)));
    }

    /** Demands that the facets of a data type allow the spelling of each value. */
    public final void facets(String type, Predicate<String> allows) {
        owner.addCheck(new Check(Violation.Kind.FACET, name, owner,
                () -> Values.areAllowed(read(), allows), () -> Values.notAllowed(type)));
    }

    /**
     * Makes the value an ID, which no other object of the model may have. Only an object's first ID counts.
     *
     * @param none a value that counts as no ID, or null
     */
    public final void identifier(T none) {
        if (owner.identifier == null) {
            owner.identifier = () -> values.size() != 1 || Ocl.equal(values.get(0), none) ? null : Values.spell(values.get(0));
            isIdentifier = true;
            owner.addCheck(new Check(Violation.Kind.ID, name, owner,
                    () -> read().isEmpty() || !owner.model.isShared(owner.identifier.get()),
                    () -> "another object has the ID " + owner.identifier.get()));
        }
    }

    /** Demands that any two of the objects differ in one of some attributes. */
    public final void keys(String... attributes) {
        List<String> names = List.of(attributes);
        owner.addCheck(new Check(Violation.Kind.KEY, name, owner, () -> {
            Collection<T> objects = Items.of(Kind.SET, read());
            return objects.stream().map(object -> ((AbstractEntity) object).key(names)).distinct().count() == objects.size();
        }, () -> "two objects have the same " + String.join(" and ", names)));
    }

    /** Returns the values as a getter gives them. */
    abstract Object value();

    final Items<T> read() {
        owner.model.noteRead(this);
        return values;
    }

    final void change(Runnable body) {
        owner.model.own(owner);
        owner.model.batch(body);
    }

    /** Returns the opposite end at one of the values, or null. */
    @SuppressWarnings("unchecked")
    final Feature<Entity> oppositeAt(Object value) {
        return opposite == null ? null : (Feature<Entity>) ((AbstractEntity) value).feature(opposite);
    }

    final void link(T value) {
        Objects.requireNonNull(value, () -> name + " cannot hold null");
        if (value instanceof Entity) {
            owner.model.own(value);
        } else if (value instanceof Double real && real.isNaN()) {
            throw new IllegalArgumentException(name + " cannot hold NaN");
        }
        if (values.kind.isUnique() && values.contains(value)) {
            return;
        }
        Feature<Entity> back = oppositeAt(value);
        if (isContainment) {
            release((AbstractEntity) value);
        } else if (back != null && back.isContainment) {
            back.release(owner);
        }
        makeRoom();
        if (back != null && back != this) {
            back.makeRoom();
            back.insert(back.values.size(), owner);
        }
        insert(values.size(), value);
    }

    /** Takes a future part out of its container. */
    private void release(AbstractEntity part) {
        for (AbstractEntity whole = owner; whole != null; whole = whole.container()) {
            if (whole == part) {
                throw new ViolationException(List.of(
                        new Violation(Violation.Kind.CONTAINMENT, name, owner, part + " would contain itself")));
            }
        }
        Feature<?> holder = part.holder.get();
        if (holder != null) {
            holder.unlink(holder.values.lastIndexOf(part));
        }
    }

    /** Drops the value that a new one replaces, if any. */
    abstract void makeRoom();

    final void unlink(int index) {
        Feature<Entity> back = oppositeAt(values.get(index));
        delete(index);
        if (back != null && back != this) {
            back.delete(back.values.lastIndexOf(owner));
        }
    }

    final void removeIf(Predicate<? super T> unwanted) {
        for (int i = values.size() - 1; i >= 0; i--) {
            if (unwanted.test(values.get(i))) {
                unlink(i);
            }
        }
    }

    final void write(Runnable apply, Runnable revert) {
        Model model = owner.model;
        if (isIdentifier) {
            model.write(() -> model.reidentify(owner, apply), () -> model.reidentify(owner, revert));
        } else {
            model.write(apply, revert);
        }
        model.noteWrite(this);
    }

    final void insert(int index, T value) {
        write(() -> values.insert(index, value), () -> values.delete(index));
        if (isContainment) {
            ((AbstractEntity) value).holder.insert(0, this);
        }
    }

    final void delete(int index) {
        T value = values.get(index);
        write(() -> values.delete(index), () -> values.insert(index, value));
        if (isContainment) {
            ((AbstractEntity) value).holder.delete(0);
        }
    }

    @Override
    public final String toString() {
        return name + "=" + values;
    }
}

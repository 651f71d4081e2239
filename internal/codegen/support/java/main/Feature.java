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
                () -> lower <= read().size() && values.size() <= upper, () -> miscount(values.size(), lower, upper)));
    }

    /** Bounds each value of an integer attribute. */
    public final void range(long min, long max) {
        owner.addCheck(new Check(Violation.Kind.RANGE, name, owner,
                () -> inRange(read(), min, max), () -> outOfRange(min, max)));
    }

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

    final void insert(int index, T value) {
        owner.model.write(() -> values.insert(index, value), () -> values.delete(index));
        owner.model.noteWrite(this);
        if (isContainment) {
            ((AbstractEntity) value).holder.insert(0, this);
        }
    }

    final void delete(int index) {
        T value = values.get(index);
        owner.model.write(() -> values.delete(index), () -> values.insert(index, value));
        owner.model.noteWrite(this);
        if (isContainment) {
            ((AbstractEntity) value).holder.delete(0);
        }
    }

    @Override
    public final String toString() {
        return name + "=" + values;
    }
}

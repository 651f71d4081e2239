package ocl;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * A feature with any number of values, none of which is null.
 *
 * @param <T> the type of a value
 */
public final class Many<T> extends Feature<T> {
    /** Declares a feature that starts empty. */
    public Many(AbstractEntity owner, String name, Kind kind) {
        super(owner, name, kind);
    }

    /** Returns a read-only view of a feature that is no Set. */
    public List<T> asList() {
        return read();
    }

    /** Returns a read-only view of a feature that is a Set. */
    public Set<T> asSet() {
        return read().setView();
    }

    /** Adds a value at the end, unless the feature is unique and holds it already. */
    public void add(T value) {
        change(() -> link(value));
    }

    /** Removes every occurrence of a value. */
    public void remove(T value) {
        change(() -> removeIf(held -> Ocl.equal(held, value)));
    }

    /** Replaces all values. Those that stay keep their places at the opposite end. */
    public void set(Collection<? extends T> replacement) {
        Items<T> wanted = Items.of(values.kind, replacement);
        change(() -> {
            removeIf(held -> values.count(held) > wanted.count(held) || !(held instanceof Entity));
            for (T value : wanted) {
                if (values.count(value) < wanted.count(value)) {
                    link(value);
                }
            }
            List<T> unsorted = new ArrayList<>(values);
            write(() -> values.reorder(wanted), () -> values.reorder(unsorted));
        });
    }

    @Override
    Object value() {
        return read();
    }

    @Override
    void makeRoom() {
        // The upper bound is checked when the change ends.
    }
}

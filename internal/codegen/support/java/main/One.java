package ocl;

/**
 * A feature with at most one value.
 *
 * @param <T> the type of the value
 */
public final class One<T> extends Feature<T> {
    private final T defaultValue;

    /** Declares a feature that is null while it is unset. */
    public One(AbstractEntity owner, String name) {
        this(owner, name, null);
    }

    /** Declares a feature that has a default value while it is unset. */
    public One(AbstractEntity owner, String name, T defaultValue) {
        super(owner, name, Kind.SEQUENCE);
        this.defaultValue = defaultValue;
    }

    /** Returns the value. */
    public T get() {
        return read().isEmpty() ? defaultValue : values.get(0);
    }

    /** Replaces the value. Null unsets it. */
    public void set(T value) {
        change(() -> {
            if (value == null) {
                makeRoom();
            } else if (values.isEmpty() || !values.get(0).equals(value)) {
                link(value);
            }
        });
    }

    @Override
    Object value() {
        return get();
    }

    @Override
    void makeRoom() {
        removeIf(value -> true);
    }
}

package ocl;

/** An expression has OCL's value {@code invalid}, as after a division by zero. */
public final class InvalidValueException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    InvalidValueException(String cause) {
        super("the value is invalid: " + cause);
    }
}

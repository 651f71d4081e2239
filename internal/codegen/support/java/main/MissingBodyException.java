package ocl;

/** The model gives an operation no body, and nobody has written one yet. */
public final class MissingBodyException extends UnsupportedOperationException {
    private static final long serialVersionUID = 1L;

    /** Makes the exception. Its stack trace leads to the place for the body. */
    public MissingBodyException() {
        super("the operation has no body yet");
    }
}

package ocl;

import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.opentest4j.TestAbortedException;

/** Reports a test as skipped if it reaches an operation whose body is yet to be written. */
public final class SkipMissingBodies implements TestExecutionExceptionHandler {
    @Override
    public void handleTestExecutionException(ExtensionContext context, Throwable thrown) throws Throwable {
        if (thrown instanceof MissingBodyException) {
            throw new TestAbortedException("write the body at " + thrown.getStackTrace()[0], thrown);
        }
        throw thrown;
    }
}

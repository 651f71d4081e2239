import java.io.File;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/**
 * Compiles and runs many projects in one machine. After the folder for classes its arguments are steps:
 * compile=FOLDER, test=CLASS, main=CLASS, and removed=NUMBER, which sets the property of that name.
 */
public final class Driver {
    public static void main(String[] args) throws Exception {
        Path classes = Files.createDirectories(Path.of(args[0]));
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null);
        ClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()}, Driver.class.getClassLoader());
        Thread.currentThread().setContextClassLoader(loader);
        for (String step : List.of(args).subList(1, args.length)) {
            String subject = step.substring(step.indexOf('=') + 1);
            switch (step.substring(0, step.indexOf('='))) {
                case "compile" -> compile(compiler, files, Path.of(subject), classes);
                case "test" -> test(loader.loadClass(subject));
                case "main" -> loader.loadClass(subject).getMethod("main", String[].class).invoke(null, (Object) args);
                default -> System.setProperty("removed", subject);
            }
        }
    }

    private static void compile(JavaCompiler compiler, StandardJavaFileManager files, Path folder, Path classes) throws Exception {
        List<Path> sources = new ArrayList<>();
        try (Stream<Path> all = Files.walk(folder)) {
            all.filter(path -> path.toString().endsWith(".java")).forEach(sources::add);
        }
        String path = System.getProperty("java.class.path") + File.pathSeparator + classes;
        List<String> options = List.of("-Xlint:all,-path", "-Werror", "-proc:none", "-encoding", "US-ASCII", "-cp", path, "-d", classes.toString());
        StringWriter messages = new StringWriter();
        if (!sources.isEmpty() && !compiler.getTask(messages, files, null, options, null, files.getJavaFileObjectsFromPaths(sources)).call()) {
            System.out.println("BROKEN " + folder.getFileName() + "\n" + messages);
        }
    }

    private static void test(Class<?> suite) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create().execute(LauncherDiscoveryRequestBuilder.request().selectors(DiscoverySelectors.selectClass(suite)).build(), listener);
        TestExecutionSummary summary = listener.getSummary();
        System.out.println("RAN " + suite.getName() + ": " + summary.getTestsSucceededCount() + " passed, "
                + summary.getTestsAbortedCount() + " skipped, " + summary.getTotalFailureCount() + " failed");
        summary.getFailures().forEach(failure ->
                System.out.println("FAILED " + failure.getTestIdentifier().getUniqueId() + ": " + failure.getException()));
    }
}

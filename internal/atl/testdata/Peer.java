import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import org.eclipse.emf.common.util.URI;
import org.eclipse.emf.ecore.*;
import org.eclipse.emf.ecore.resource.Resource;
import org.eclipse.emf.ecore.resource.impl.ResourceSetImpl;
import org.eclipse.emf.ecore.util.InternalEList;
import org.eclipse.emf.ecore.xmi.impl.*;
import org.eclipse.m2m.atl.common.ATLLogger;
import org.eclipse.m2m.atl.core.*;
import org.eclipse.m2m.atl.core.emf.*;
import org.eclipse.m2m.atl.engine.compiler.atl2006.Atl2006Compiler;
import org.eclipse.m2m.atl.engine.emfvm.launch.*;
import org.eclipse.m2m.atl.engine.emfvm.lib.AbstractStackFrame;

/**
 * Runs jobs on Eclipse ATL and compares its outputs with given files. A job is a line of fields
 * between tabs: the module, then "lib NAME FILE", "mm NAME FILE", "in NAME MM FILE" and
 * "out NAME MM FILE" in turn. The answer is a line: rejected, unreadable, crashed, same, reordered,
 * unstable, corrupt or differs, a tab, and a detail.
 */
public class Peer {
    static final long MOST_BYTECODES = 30_000_000;

    static class Verdict extends Exception {
        Verdict(String kind, Object detail) { super(kind + "\t" + String.valueOf(detail).lines().findFirst().orElse("")); }
    }

    static class Launcher extends EMFVMLauncher implements ITool {
        long bytecodes;

        void run(Object module) { internalLaunch(new ITool[] {this}, null, new HashMap<>(), module); }
        public void step(AbstractStackFrame frame) {
            if (++bytecodes > MOST_BYTECODES) throw new IllegalStateException("out of steps");
        }
        public void enter(AbstractStackFrame frame) {}
        public void leave(AbstractStackFrame frame) {}
        public void error(AbstractStackFrame frame, String message, Exception cause) {}
        public void terminated() {}
    }

    /** An output that lists its roots without walking down from them, which a cycle would make endless. */
    static class Target extends EMFModel {
        final List<EObject> roots = new ArrayList<>();

        Target(IReferenceModel metamodel, EMFModelFactory factory) { super((EMFReferenceModel) metamodel, factory); }

        /** EMF lets a list take a string, or an object that lacks the list's opposite, and no file can hold that. */
        void checkReferences() throws Verdict {
            for (EObject object : getResource() == null ? List.<EObject>of() : getResource().getContents())
                for (EReference reference : object.eClass().getEAllReferences())
                    if (reference.isMany() && !reference.isDerived())
                        for (Object value : ((InternalEList<?>) object.eGet(reference)).basicToArray())
                            if (!(value instanceof EObject) || reference.getEOpposite() != null && !reference.getEType().isInstance(value))
                                throw new Verdict("corrupt", reference.getName());
        }

        @Override public void commitToResource() {
            if (getResource() == null) return;
            List<EObject> all = getResource().getContents();
            for (EObject object : all) {
                int depth = 0;
                for (EObject above = object.eContainer(); above != null; above = above.eContainer())
                    if (++depth > 100_000) throw new IllegalStateException("the output contains itself");
                if (depth == 0) roots.add(object);
            }
        }
    }

    final Path cache;

    Peer(Path cache) { this.cache = cache; }

    /** The compiler is slow, so its code or its refusal is kept in a file that is named for the text. */
    Object compile(String file) throws Exception {
        byte[] text = Files.readAllBytes(Path.of(file));
        Path kept = cache.resolve(UUID.nameUUIDFromBytes(text) + ".asm");
        if (!Files.exists(kept)) {
            Path code = Files.createTempFile(cache, "new", ".asm");
            try {
                for (var problem : new Atl2006Compiler().compile(new ByteArrayInputStream(text), code.toString()))
                    if (!problem.getSeverity().equals("warning")) throw new IOException(problem.getLocation() + " " + problem.getDescription());
            } catch (Exception e) {
                Files.writeString(code, e.toString());
            }
            Files.move(code, kept);
        }
        byte[] code = Files.readAllBytes(kept);
        if (code.length == 0 || code[0] != '<') throw new Verdict("rejected", new String(code));
        return new EMFVMLauncher().loadModule(new ByteArrayInputStream(code));
    }

    static <M extends IModel> M read(M model, String file) throws Verdict {
        try {
            new EMFInjector().inject(model, file.startsWith("http:") ? file : URI.createFileURI(file).toString());
            return model;
        } catch (ATLCoreException e) {
            throw new Verdict("unreadable", e);
        }
    }

    /** Sets of objects follow addresses, so a job that differs is run again to see whether Eclipse agrees with itself. */
    String answer(List<String> job) throws Exception {
        Set<List<String>> seen = new HashSet<>();
        for (int attempt = 1; ; attempt++) {
            List<String> outputs = new ArrayList<>();
            String verdict = attempt(job.iterator(), outputs);
            seen.add(outputs);
            if (seen.size() > 1) return "unstable\t" + verdict.replace('\t', ' ');
            if (verdict.startsWith("same") || attempt == 6) return verdict;
        }
    }

    String attempt(Iterator<String> fields, List<String> listings) throws Exception {
        Object module = compile(fields.next());
        EMFModelFactory factory = new EMFModelFactory();
        Launcher launcher = new Launcher();
        launcher.initialize(new HashMap<>());
        Map<String, IReferenceModel> metamodels = new HashMap<>();
        Map<Target, String> outputs = new LinkedHashMap<>();
        while (fields.hasNext()) {
            String what = fields.next(), name = fields.next(), third = fields.next();
            switch (what) {
                case "lib" -> launcher.addLibrary(name, compile(third));
                case "mm" -> metamodels.put(name, read(factory.newReferenceModel(), third));
                case "in" -> launcher.addInModel(read(factory.newModel(metamodels.get(third)), fields.next()), name, third);
                default -> {
                    Target target = new Target(metamodels.get(third), factory);
                    launcher.addOutModel(target, name, third);
                    outputs.put(target, fields.next());
                }
            }
        }
        try {
            launcher.run(module);
        } catch (RuntimeException | StackOverflowError e) {
            throw new Verdict("crashed", e);
        }
        for (Target target : outputs.keySet()) target.checkReferences();
        String verdict = "same\t";
        for (var output : outputs.entrySet()) {
            String own = compare(output.getKey().roots, output.getValue(), factory);
            listings.addAll(listing(output.getKey().roots));
            if (!own.startsWith("same") && !verdict.startsWith("differs")) verdict = own;
        }
        return verdict;
    }

    static String compare(List<EObject> theirs, String file, EMFModelFactory factory) {
        if (!new File(file).exists()) return "differs\tthere is no file";
        var files = new ResourceSetImpl();
        files.getPackageRegistry().putAll(factory.getResourceSet().getPackageRegistry());
        List<EObject> ours;
        try {
            ours = files.getResource(URI.createFileURI(file), true).getContents();
        } catch (RuntimeException e) {
            return "differs\tEMF cannot read the file: " + e.toString().lines().findFirst().get();
        }
        List<String> expected = listing(theirs), got = listing(ours);
        if (expected.equals(got)) return "same\t";
        int i = 0;
        while (i < Math.min(expected.size(), got.size()) - 1 && expected.get(i).equals(got.get(i))) i++;
        String detail = expected.isEmpty() || got.isEmpty() ? "one is empty" : "expected " + expected.get(i) + ", got " + got.get(i);
        return (shapes(theirs).equals(shapes(ours)) ? "reordered\t" : "differs\t") + detail.replaceAll("\\s", " ");
    }

    static Map<EObject, Integer> number(List<EObject> objects, Map<EObject, Integer> numbers) {
        for (EObject object : objects) {
            numbers.put(object, numbers.size());
            number(object.eContents(), numbers);
        }
        return numbers;
    }

    /** The values of a feature that a file would hold, with objects as a function spells them. */
    static List<String> values(EObject object, EStructuralFeature feature, Map<EObject, ?> names) {
        List<String> spelled = new ArrayList<>();
        if (feature.isTransient() || feature.isDerived()) return spelled;
        Object held = object.eGet(feature);
        for (Object value : feature.isMany() ? (List<?>) held : Collections.singletonList(held))
            if (value != null) spelled.add(feature instanceof EReference ? "#" + names.get(value)
                : value.toString().replaceAll("org[.a-z2]*OclUndefined@[0-9a-f]+", "OclUndefined"));
        return spelled;
    }

    static List<String> listing(List<EObject> roots) {
        Map<EObject, Integer> numbers = number(roots, new LinkedHashMap<>());
        List<String> lines = new ArrayList<>();
        for (EObject object : numbers.keySet()) {
            String name = object.eClass().getName() + " #" + numbers.get(object);
            lines.add(name);
            for (EStructuralFeature feature : object.eClass().getEAllStructuralFeatures())
                lines.add(name + "." + feature.getName() + " = " + values(object, feature, numbers));
        }
        return lines;
    }

    /** What each object and its surroundings look like if no order counts. */
    static List<Integer> shapes(List<EObject> roots) {
        Map<EObject, Integer> shapes = number(roots, new HashMap<>());
        shapes.replaceAll((object, number) -> object.eClass().getName().hashCode());
        for (int round = 0; round < 6; round++) {
            Map<EObject, Integer> before = new HashMap<>(shapes);
            shapes.replaceAll((object, shape) -> (shape + " " + object.eClass().getEAllStructuralFeatures().stream()
                .map(feature -> values(object, feature, before).stream().sorted().toList()).toList()).hashCode());
        }
        return shapes.values().stream().sorted().toList();
    }

    public static void main(String[] arguments) throws IOException {
        var formats = Resource.Factory.Registry.INSTANCE.getExtensionToFactoryMap();
        formats.put("ecore", new EcoreResourceFactoryImpl());
        formats.put("*", new XMIResourceFactoryImpl());
        EcorePackage.eINSTANCE.eClass();
        ATLLogger.getLogger().setLevel(java.util.logging.Level.OFF);
        PrintStream answers = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream()); // the compiler prints its troubles
        System.setOut(nowhere);
        System.setErr(nowhere);
        Peer peer = new Peer(Path.of(arguments[0]));
        BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String job; (job = jobs.readLine()) != null; ) {
            try {
                answers.println(peer.answer(List.of(job.split("\t"))));
            } catch (Verdict verdict) {
                answers.println(verdict.getMessage());
            } catch (Exception | StackOverflowError e) {
                answers.println(new Verdict("unreadable", e).getMessage());
            }
        }
    }
}

package dev.weft.backend.cpu.lanes;

import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.MTD_void;

import dev.weft.backend.cpu.lanes.Plan.Home;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Makes a subclass of {@link LaneProgram}: a method for each segment, and the control flow that calls them. */
final class ProgramWriter {
    static final ClassDesc PARENT = ScalarCode.describe(LaneProgram.class);
    static final ClassDesc SELF = ClassDesc.of(PARENT.packageName(), "Lanes");

    private final ClassBuilder type;
    private final Plan plan;
    private final VectorApi api;
    private final Map<Integer, Label> ends = new HashMap<>();
    private final List<Segment> segments = new ArrayList<>();

    private ProgramWriter(ClassBuilder type, Plan plan, VectorApi api) {
        this.type = type;
        this.plan = plan;
        this.api = api;
    }

    /** Gives what makes instances. The class is unloaded once nothing refers to that or to them. */
    static Supplier<LaneProgram> define(Plan plan, VectorApi api) {
        byte[] bytes = ClassFile.of().build(SELF, type -> new ProgramWriter(type, plan, api).write());
        LaneProgram.Layout layout = LaneProgram.Layout.of(plan);
        try {
            Constructor<? extends LaneProgram> constructor = MethodHandles.lookup()
                    .defineHiddenClass(bytes, true)
                    .lookupClass()
                    .asSubclass(LaneProgram.class)
                    .getDeclaredConstructor(LaneProgram.Layout.class);
            return () -> {
                try {
                    return constructor.newInstance(layout);
                } catch (ReflectiveOperationException e) {
                    throw new IllegalStateException(e);
                }
            };
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    static String routine(int number) {
        return "routine" + number;
    }

    /** The static field whose lanes hold their own numbers. */
    static String iota(TypeKind type) {
        return type.name() + "_LANES";
    }

    static void invoke(CodeBuilder code, String method) {
        code.aload(0).invokevirtual(SELF, method, MTD_void);
    }

    static void get(CodeBuilder code, Home uniform) {
        code.aload(0).getfield(SELF, uniform.field(), uniform.type().upperBound());
    }

    private void write() {
        type.withSuperclass(PARENT).withFlags(ClassFile.ACC_FINAL);
        plan.fields().forEach(home -> type.withField(home.field(), home.type().upperBound(), ClassFile.ACC_PRIVATE));
        MethodTypeDesc takesLayout = MethodTypeDesc.of(CD_void, ScalarCode.describe(LaneProgram.Layout.class));
        type.withMethodBody(
                ConstantDescs.INIT_NAME,
                takesLayout,
                0,
                code -> code.aload(0)
                        .aload(1)
                        .invokespecial(PARENT, ConstantDescs.INIT_NAME, takesLayout)
                        .return_());
        constants();
        List<List<Step>> functions = plan.code.functions;
        for (int number = 0; number < functions.size(); number++) {
            List<Step> steps = functions.get(number);
            method(number == functions.size() - 1 ? "runStrip" : routine(number), code -> {
                steps(code, steps);
                code.return_();
            });
        }
        for (int number = 0; number < segments.size(); number++) {
            Segment segment = segments.get(number);
            method(name(segment, number), code -> new SegmentWriter(code, plan, api, segment).write());
        }
    }

    private static String name(Segment segment, int number) {
        return segment.kind().name().toLowerCase(Locale.ROOT) + number;
    }

    private void method(String name, Consumer<CodeBuilder> body) {
        type.withMethodBody(name, MTD_void, ClassFile.ACC_FINAL, body);
    }

    private void constants() {
        int lanes = plan.code.lanes;
        List<TypeKind> integers =
                lanes * Long.SIZE <= api.bits() ? List.of(TypeKind.INT, TypeKind.LONG) : List.of(TypeKind.INT);
        for (TypeKind integer : integers) {
            type.withField(
                    iota(integer),
                    api.describe(VectorApi.vectorOf(integer)),
                    ClassFile.ACC_STATIC | ClassFile.ACC_FINAL);
        }
        type.withMethodBody(ConstantDescs.CLASS_INIT_NAME, MTD_void, ClassFile.ACC_STATIC, code -> {
            for (TypeKind integer : integers) {
                String vector = VectorApi.vectorOf(integer);
                api.species(code, integer, lanes);
                api.call(code, vector, "zero", VectorApi.SPECIES);
                code.iconst_1();
                api.call(code, vector, "addIndex", int.class);
                code.putstatic(SELF, iota(integer), api.describe(vector));
            }
            code.return_();
        });
    }

    private void steps(CodeBuilder code, List<Step> steps) {
        for (Step step : steps) {
            Label end = code.newLabel();
            switch (step) {
                case Step.Run(BasicBlock block) -> {
                    for (Segment segment : plan.segments(block)) {
                        invoke(code, name(segment, segments.size()));
                        segments.add(segment);
                    }
                }
                case Step.If(Step.Test test, List<Step> then, List<Step> otherwise) -> {
                    Label fails = code.newLabel();
                    unless(code, test, fails);
                    steps(code, then);
                    code.goto_(end).labelBinding(fails);
                    steps(code, otherwise);
                }
                case Step.Loop(int label, Step.Test test, List<Step> body) -> {
                    ends.put(label, end);
                    Label head = code.newBoundLabel();
                    unless(code, test, end);
                    steps(code, body);
                    code.goto_(head);
                }
                case Step.Block(int label, List<Step> body) -> {
                    ends.put(label, end);
                    steps(code, body);
                }
                case Step.Exit(int label) -> code.goto_(Objects.requireNonNull(ends.get(label)));
            }
            code.labelBinding(end);
        }
    }

    private void unless(CodeBuilder code, Step.Test test, Label target) {
        switch (test) {
            case Step.Holds holds -> get(code, plan.home(holds.decision()));
            case Step.AnyGang(int depth) ->
                code.aload(0)
                        .getfield(PARENT, "gangCounts", CD_int.arrayType())
                        .loadConstant(depth)
                        .iaload();
        }
        code.ifeq(target);
    }
}

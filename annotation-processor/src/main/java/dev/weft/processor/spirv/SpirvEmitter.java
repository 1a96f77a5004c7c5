package dev.weft.processor.spirv;

import dev.weft.processor.analysis.KernelFacts;
import dev.weft.processor.ir.Argument;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.pass.TidyControlFlow;
import java.util.List;

/** Writes a kernel as one self-contained SPIR-V module. */
public final class SpirvEmitter {
    private static final int PLAIN_FUNCTION = 0;
    private static final int INLINE_FUNCTION = 1;
    private static final int LOCAL_SIZE = 17;
    private static final int CONTRACTION_OFF = 31;

    private final KernelIr kernel;
    private final KernelFacts facts;
    private final Globals globals = new Globals();
    private final Frame frame = new Frame(globals);
    private final ExpandReports reports;

    private SpirvEmitter(KernelIr kernel, KernelFacts facts) {
        this.kernel = kernel;
        this.facts = facts;
        reports = new ExpandReports(facts);
    }

    /** Takes a kernel that has been through the {@code DevicePipeline}. */
    public static byte[] emit(KernelIr kernel, KernelFacts facts, String entryPoint) {
        return new SpirvEmitter(kernel, facts).module(entryPoint);
    }

    private byte[] module(String entryPoint) {
        Routine.calledBy(kernel.body()).forEach(this::routine);
        parameters();
        Expr printCapacity = frame.variables.given(Type.LONG, frame.launch().printCapacity());
        List<Stmt> body = reports.apply(kernel.origin(), withoutQuickArithmetic(kernel.body()), printCapacity);
        Statements.write(frame, ExpandAtomics.apply(body, this::addsInHardware));
        frame.code.end(Opcode.RETURN);

        ModuleWriter module = globals.module;
        int function = module.newId();
        frame.code.finish(function, globals.types.nothing(), PLAIN_FUNCTION);
        module.addEntryPoint(function, entryPoint, globals.inputsUsed());
        modes(function);
        return module.toBytes();
    }

    /** Only NVIDIA has it, which takes no SPIR-V. */
    private static List<Stmt> withoutQuickArithmetic(List<Stmt> body) {
        Expr query = Builtin.HAS_QUICK_ARITHMETIC.query();
        return Stmts.expressions(body).noneMatch(query::equals)
                ? body
                : TidyControlFlow.apply(
                        Stmts.rewriteExpressions(body, expr -> expr.equals(query) ? Exprs.FALSE : expr));
    }

    /** Inlined, since a call that takes the launch would force a copy of it into memory. */
    private void routine(Routine routine) {
        Frame own = new Frame(globals);
        if (routine.asksPosition()) {
            own.addLaunchParameter();
        }
        routine.parameters().forEach(own.variables::addParameter);
        Statements.write(own, routine.body());
        own.code.end(Opcode.UNREACHABLE);
        own.code.finish(globals.routine(routine), globals.types.of(routine.result()), INLINE_FUNCTION);
    }

    private void parameters() {
        for (Argument argument : kernel.arguments()) {
            if (argument instanceof Argument.Array array) {
                frame.pointers.addParameter(array.memory());
            }
            argument.words().forEach(frame.variables::addParameter);
        }
        kernel.arrays().forEach(array -> frame.pointers.advance(array.memory(), frame.variables.read(array.offset())));
        facts.localArrays().stream()
                .filter(array -> !array.hasFixedLength())
                .forEach(frame.pointers::addLocalParameter);
        frame.addLaunchParameter();
        frame.launch().passByValue();
        if (!facts.faults().isEmpty()) {
            frame.pointers.addParameter(reports.faults);
            int words = globals.types.ofLong(ExpandReports.FAULT_RECORD_WORDS);
            frame.pointers.advance(
                    reports.faults,
                    frame.code.value(
                            Opcode.I_MUL,
                            globals.types.of(Type.LONG),
                            frame.launch().faultSlot(),
                            words));
        }
        if (!facts.prints().isEmpty()) {
            frame.pointers.addParameter(reports.prints);
        }
    }

    private Expr addsInHardware(Type type) {
        int setting = globals.setting(type == Type.FLOAT ? Setting.FLOAT_ADD : Setting.DOUBLE_ADD);
        return Exprs.binary(Op.NOT_EQUAL, frame.variables.given(Type.INT, setting), Exprs.ofInt(0));
    }

    private void modes(int function) {
        List<Integer> shape = kernel.signature().options().groupSize();
        if (!shape.isEmpty()) {
            int x = shape.get(0);
            int y = shape.get(1);
            int z = shape.get(2);
            boolean flat = facts.uses(KernelFacts.Feature.SUB_GROUPS);
            globals.module.addMode(function, LOCAL_SIZE, flat ? new int[] {x * y * z, 1, 1} : new int[] {x, y, z});
        }
        if (!facts.uses(KernelFacts.Feature.FAST_MATH)) {
            globals.module.addMode(function, CONTRACTION_OFF);
        }
    }
}

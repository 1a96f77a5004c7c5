package dev.weft.processor.target.spirv;

import dev.weft.processor.ir.Argument;
import dev.weft.processor.ir.KernelAbi;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.target.Aliasing;
import java.util.List;

/** Writes a kernel as one self-contained SPIR-V module. */
final class SpirvPrinter {
    private static final int PLAIN_FUNCTION = 0;
    private static final int INLINE_FUNCTION = 1;
    private static final int DO_NOT_INLINE = 2;
    private static final int LOCAL_SIZE = 17;
    private static final int CONTRACTION_OFF = 31;

    private final KernelIr kernel;
    private final Globals globals = new Globals();

    SpirvPrinter(KernelIr kernel) {
        this.kernel = kernel;
    }

    byte[] module(String entryPoint) {
        Routine.calledBy(kernel.body()).forEach(this::routine);
        FunctionState function = new FunctionState(globals);
        for (KernelAbi.Slot slot : kernel.abi().slots(kernel, false)) {
            switch (slot) {
                case KernelAbi.Buffer buffer -> function.pointers.addParameter(buffer.memory());
                case KernelAbi.Local local -> function.pointers.addLocalParameter(local.memory());
                case KernelAbi.Word word -> function.variables.addParameter(word.variable());
                case KernelAbi.Struct _ -> function.addLaunchParameter().passByValue();
            }
        }
        List<Argument.Array> arrays =
                kernel.arrays().stream().filter(kernel.abi().passing()::passes).toList();
        arrays.stream()
                .map(Argument.Array::memory)
                .filter(Aliasing.of(kernel).restricted()::contains)
                .forEach(function.pointers::restrict);
        arrays.forEach(array -> function.pointers.advance(array.memory(), function.variables.read(array.offset())));
        Statements.write(function, kernel.body());
        function.code.end(Opcode.RETURN);

        ModuleWriter module = globals.module;
        int id = module.newId();
        function.code.finish(id, globals.types.nothing(), PLAIN_FUNCTION);
        module.addEntryPoint(id, entryPoint, globals.inputsUsed());
        List<Integer> shape = kernel.abi().driverShape(kernel.options());
        if (!shape.isEmpty()) {
            module.addMode(id, LOCAL_SIZE, shape.get(0), shape.get(1), shape.get(2));
        }
        if (!kernel.options().fastMath()) {
            module.addMode(id, CONTRACTION_OFF);
        }
        return module.toBytes();
    }

    /** Inlined unless it is cold, since a call that takes the launch would force a copy of it into memory. */
    private void routine(Routine routine) {
        FunctionState own = new FunctionState(globals);
        if (routine.readsLaunch()) {
            own.addLaunchParameter();
        }
        routine.buffers().forEach(own.pointers::addParameter);
        routine.parameters().forEach(own.variables::addParameter);
        Statements.write(own, routine.body());
        own.code.end(Opcode.UNREACHABLE);
        own.code.finish(
                globals.routine(routine),
                globals.types.of(routine.result()),
                routine.isCold() ? DO_NOT_INLINE : INLINE_FUNCTION);
    }
}

package dev.weft.backend.cuda;

import static java.nio.charset.StandardCharsets.US_ASCII;

import org.jspecify.annotations.Nullable;

/** Fills memory. The driver's patterns have up to four bytes, so a small kernel writes those of eight. Not thread-safe. */
final class Filler {
    private static final int BLOCK = 256;

    private static final String PTX = """
            .version 7.0
            .target sm_75
            .address_size 64

            .visible .entry Weft_fill(.param .u64 target, .param .u64 count, .param .u64 pattern)
            {
                .reg .pred %past;
                .reg .b32 %block, %size, %thread;
                .reg .b64 %index, %count, %address, %pattern;

                mov.u32 %block, %ctaid.x;
                mov.u32 %size, %ntid.x;
                mov.u32 %thread, %tid.x;
                cvt.u64.u32 %index, %thread;
                mad.wide.u32 %index, %block, %size, %index;
                ld.param.u64 %count, [count];
                setp.ge.u64 %past, %index, %count;
                @%past ret;
                ld.param.u64 %address, [target];
                cvta.to.global.u64 %address, %address;
                mad.lo.u64 %address, %index, 8, %address;
                ld.param.u64 %pattern, [pattern];
                st.global.u64 [%address], %pattern;
                ret;
            }
            """;

    private final Context context;
    private final ModuleBuilder modules;
    private @Nullable CudaFunction kernel;

    Filler(Context context, ModuleBuilder modules) {
        this.context = context;
        this.modules = modules;
    }

    void fill(Commands commands, long target, long bytes, long pattern, int patternBytes) {
        if (patternBytes < Long.BYTES || (int) pattern == (int) (pattern >>> Integer.SIZE)) {
            int width = Math.min(patternBytes, Integer.BYTES);
            commands.memset(target, bytes / width, (int) pattern & (-1 >>> (Integer.SIZE - width * Byte.SIZE)), width);
            return;
        }
        if (kernel == null) {
            kernel = new CudaFunction(context, modules.build("a fill", PTX.getBytes(US_ASCII)), "Weft_fill", 3);
        }
        long[] arguments = {target, bytes / Long.BYTES, pattern};
        for (int i = 0; i < arguments.length; i++) {
            kernel.set(i, arguments[i]);
        }
        commands.launch(kernel, Math.toIntExact(Math.ceilDiv(bytes / Long.BYTES, BLOCK)), 1, 1, BLOCK, 1, 1, 0);
    }
}

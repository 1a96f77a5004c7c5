/* The instructions of the tensor cores, and of the asynchronous copies that feed them. */
#include "parser.h"

#define MOST_OPERANDS 140

/* Operands by a pattern, whose letters are as in read_operand and whose other characters must stand in the text. */
static int read_list(struct parser *p, struct instruction *in, int count, const char *pattern, struct type type) {
    in->list = in->list ?: keep(p, MOST_OPERANDS * sizeof *in->list);
    for (; *pattern; pattern++) {
        if (strchr("tupw", *pattern)) {
            in->list[count++] = read_operand(p, *pattern, type, sees(p, "_"));
        } else if (*pattern == 'n') {
            in->count = read_integer(p);
        } else {
            expect(p, (char[]) {*pattern, 0});
        }
    }
    return count;
}

static bool is(struct parser *p, const char *opcode, int capability) {
    if (strcmp(p->opcode, opcode) != 0) {
        return false;
    }
    require(p, p->program->target >= capability);
    return true;
}

static void decode_wgmma(struct parser *p, struct instruction *in) {
    struct product *product = &in->product;
    char types[32];
    require(p, p->program->target == 90 && sscanf(p->opcode, "wgmma.mma_async.sync.aligned.m64n%d%31s", &product->columns, types) == 2);
    int factors = position_in("k16.f32.f16.f16 k16.f32.bf16.bf16 k32.s32.s8.s8", types), count = 0;
    require(p, factors >= 0 && product->columns % 16 == 0 && product->columns <= 256);
    product->factors = factors;
    for (int i = 0; i < product->columns / 2; i++) {
        count = read_list(p, in, count, i == 0 ? "{t" : ",t", type_named(factors == S8 ? ".s32" : ".f32"));
    }
    read_list(p, in, count, "},", B64);
    product->left_in_registers = sees(p, "{");
    read_list(p, in, count, product->left_in_registers ? "{u,u,u,u},t,n" : "t,t,n", B64);
    product->accumulates = in->count;
    if (factors != S8) {
        read_list(p, in, count, ",1,1,n", B64);
        if (!product->left_in_registers) {
            product->transposes_left = in->count;
            read_list(p, in, count, ",n", B64);
        }
        product->transposes_right = in->count;
    }
    in->perform = start_product;
}

/* Each is known only in the one spelling that Weft writes. Those with nothing to perform order what is in order here anyway. */
bool decode_matrix_instruction(struct parser *p, struct instruction *in, const char *name) {
    static const struct {
        const char *opcode;
        int capability;
        special *perform;
        const char *operands, *type;
        int variant;
    } known[] = {
        {"mbarrier.init.shared.b64", 80, init_barrier, "[u],u", ".b64", 0},
        {"mbarrier.arrive.shared.b64", 80, arrive, "t,[u]", ".b64", 0},
        {"mbarrier.arrive.expect_tx.shared.b64", 90, arrive, "t,[u],n", ".b64", 0},
        {"mbarrier.test_wait.parity.shared.b64", 80, test_barrier, "p,[u],u", ".b64", 0},
        {"mbarrier.try_wait.parity.shared.b64", 90, test_barrier, "p,[u],u", ".b64", 0},
        {"cp.async.cg.shared.global", 80, copy_async, "[u],[t],n,u", ".b64", 0},
        {"cp.async.wait_all", 80, await_copies, "", ".b64", 0},
        {"cp.async.mbarrier.arrive.noinc.shared.b64", 80, arrive_after_copies, "[u]", ".b64", 0},
        {"cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes", 90, copy_tensor, "[u],[t,{u,u,u}],[u]", ".b64", 0},
        {"cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster", 90, multicast_tensor,
                "[u],[t,{u,u,u}],[u],n", ".b64", 0},
        {"mapa.shared::cluster.u32", 90, map_address, "u,u,u", ".b64", 0},
        {"mbarrier.arrive.shared::cluster.b64", 90, arrive_in_cluster, "t,[u]", ".b64", 0},
        {"fence.mbarrier_init.release.cluster", 90, NULL, "", ".b64", 0},
        {"barrier.cluster.arrive.relaxed.aligned", 90, NULL, "", ".b64", 0},
        {"fence.proxy.async.shared::cta", 90, NULL, "", ".b64", 0},
        {"setmaxnreg.inc.sync.aligned.u32", 90, NULL, "n", ".b64", 0},
        {"setmaxnreg.dec.sync.aligned.u32", 90, NULL, "n", ".b64", 0},
        {"ldmatrix.sync.aligned.m8n8.x4.shared.b16", 75, load_matrices, "{u,u,u,u},[u]", ".b32", 0},
        {"ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16", 75, load_matrices, "{u,u,u,u},[u]", ".b32", 1},
        {"mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32", 80, multiply, "{t,t,t,t},{u,u,u,u},{u,u},{t,t,t,t}", ".f32", F16},
        {"mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32", 80, multiply, "{t,t,t,t},{u,u,u,u},{u,u},{t,t,t,t}", ".f32", BF16},
        {"mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32", 80, multiply, "{t,t,t,t},{u,u,u,u},{u,u},{t,t,t,t}", ".s32", S8},
        {"wgmma.fence.sync.aligned", 90, fence_products, "", ".b64", 0},
        {"wgmma.commit_group.sync.aligned", 90, commit_products, "", ".b64", 0},
        {"wgmma.wait_group.sync.aligned", 90, await_products, "n", ".b64", 0},
        {"cvt.rn.f16x2.f32", 80, round_pair, "u,t,t", ".f32", F16},
        {"cvt.rn.bf16x2.f32", 80, round_pair, "u,t,t", ".f32", BF16},
    };
    for (size_t i = 0; i < LENGTH(known); i++) {
        if (is(p, known[i].opcode, known[i].capability)) {
            in->perform = known[i].perform;
            in->product = (struct product) {.factors = known[i].variant, .transposes_right = known[i].variant};
            read_list(p, in, 0, known[i].operands, type_named(known[i].type));
            /* What these write is not where the search for a product to fuse looks. */
            p->block_start = p->kernel->length;
            *p->opcode = 0;
            return true;
        }
    }
    if (strcmp(name, "wgmma") != 0) {
        return false;
    }
    decode_wgmma(p, in);
    p->block_start = p->kernel->length;
    *p->opcode = 0;
    return true;
}

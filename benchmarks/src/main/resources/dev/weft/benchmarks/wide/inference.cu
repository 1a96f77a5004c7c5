constexpr int HEAD = 128;

KERNEL rmsNorm(int width, IN(half) x, IN(half) gains, OUT(half) y, int) {
    int row = blockIdx.x * width;
    float squares = 0;
    for (int i = threadIdx.x; i < width; i += BLOCK) {
        float value = x[row + i];
        squares += value * value;
    }
    float scale = rsqrtf(blockReduce(squares, Sum()) / width + 1e-5f);
    for (int i = threadIdx.x; i < width; i += BLOCK) y[row + i] = (float) x[row + i] * scale * (float) gains[i];
}

KERNEL softmax(int width, IN(float) x, OUT(float) y, int) {
    int row = blockIdx.x * width;
    float largest = -INFINITY, sum = 0;
    for (int i = threadIdx.x; i < width; i += BLOCK) largest = fmaxf(largest, x[row + i]);
    largest = blockReduce(largest, Max());
    for (int i = threadIdx.x; i < width; i += BLOCK) sum += expf(x[row + i] - largest);
    sum = blockReduce(sum, Sum());
    for (int i = threadIdx.x; i < width; i += BLOCK) y[row + i] = expf(x[row + i] - largest) / sum;
}

struct Choice {
    float logit;
    int token;
};

__device__ inline Choice shuffleXor(Choice c, int mask) { return {shuffleXor(c.logit, mask), shuffleXor(c.token, mask)}; }

KERNEL argmax(int vocabulary, IN(float) logits, OUT(int) tokens, int) {
    auto better = [](Choice a, Choice b) { return b.logit > a.logit || (b.logit == a.logit && b.token < a.token) ? b : a; };
    int row = blockIdx.x * vocabulary;
    Choice best = {-INFINITY, 0};
    for (int token = threadIdx.x; token < vocabulary; token += BLOCK) best = better(best, {logits[row + token], token});
    best = blockReduce(best, better);
    if (threadIdx.x == 0) tokens[blockIdx.x] = best.token;
}

KERNEL gelu(IN(float) x, IN(float) bias, OUT(float) y, int width, int rows) {
    int column = globalX(), row = globalY();
    if (column >= width || row >= rows) return;
    float v = x[row * width + column] + bias[column];
    y[row * width + column] = 0.5f * v * (1 + tanhf(0.7978846f * (v + 0.044715f * v * v * v)));
}

KERNEL swiglu(IN(nv_bfloat16) gate, IN(nv_bfloat16) up, OUT(nv_bfloat16) y, int n) {
    int i = globalX();
    if (i >= n) return;
    float g = gate[i];
    y[i] = g / (1 + expf(-g)) * (float) up[i];
}

KERNEL rotary(IN(int) positions, IN(float) frequencies, IN(half) x, OUT(half) y, int, int heads, int) {
    int token = blockIdx.z, head = globalY(), pair = globalX();
    if (head >= heads) return;
    int i = (token * heads + head) * HEAD + pair;
    float angle = positions[token] * frequencies[pair], cos = cosf(angle), sin = sinf(angle);
    float a = x[i], b = x[i + HEAD / 2];
    y[i] = a * cos - b * sin;
    y[i + HEAD / 2] = a * sin + b * cos;
}

KERNEL attention(IN(int) lengths, IN(float) queries, IN(half) keys, IN(half) values, OUT(float) result, int, int context) {
    __shared__ float scores[1024];
    int head = blockIdx.x, length = lengths[head], lane = threadIdx.x % WARP, own = threadIdx.x;
    float largest = -INFINITY, total = 0, sum = 0;
    for (int t = own / WARP; t < length; t += BLOCK / WARP) {
        float dot = 0;
        for (int d = lane; d < HEAD; d += WARP) dot += queries[head * HEAD + d] * (float) keys[(head * context + t) * HEAD + d];
        float score = warpReduce(dot, Sum()) * 0.088388346f;
        largest = fmaxf(largest, score);
        if (lane == 0) scores[t] = score;
    }
    largest = blockReduce(largest, Max());
    for (int t = own; t < length; t += BLOCK) {
        scores[t] = expf(scores[t] - largest);
        total += scores[t];
    }
    total = blockReduce(total, Sum());
    if (own >= HEAD) return;
    for (int t = 0; t < length; t++) sum += scores[t] * (float) values[(head * context + t) * HEAD + own];
    result[head * HEAD + own] = sum / total;
}

KERNEL halfGemv(int width, IN(half) weights, IN(float) x, OUT(float) y, int rows) {
    int row = globalX() / WARP, lane = threadIdx.x % WARP;
    if (row >= rows) return;
    float sum = 0;
    for (int i = lane; i < width; i += WARP) sum += (float) weights[row * width + i] * x[i];
    sum = warpReduce(sum, Sum());
    if (lane == 0) y[row] = sum;
}

KERNEL int4Gemv(int rowBytes, IN(unsigned char) weights, IN(half) scales, IN(float) x, OUT(float) y, int rows) {
    constexpr int BYTES_PER_SCALE = 16;
    int row = globalX() / WARP, lane = threadIdx.x % WARP;
    if (row >= rows) return;
    float sum = 0;
    for (int i = lane; i < rowBytes; i += WARP) {
        int at = row * rowBytes + i, pair = weights[at];
        sum += (float) scales[at / BYTES_PER_SCALE] * (((pair & 15) - 8) * x[2 * i] + ((pair >> 4) - 8) * x[2 * i + 1]);
    }
    sum = warpReduce(sum, Sum());
    if (lane == 0) y[row] = sum;
}

KERNEL quantize(int width, IN(float) x, OUT(signed char) quants, OUT(float) scales, int rows) {
    int row = globalX() / WARP, lane = threadIdx.x % WARP;
    if (row >= rows) return;
    float largest = 0;
    for (int i = lane; i < width; i += WARP) largest = fmaxf(largest, fabsf(x[row * width + i]));
    float scale = warpReduce(largest, Max()) / 127;
    for (int i = lane; i < width; i += WARP) quants[row * width + i] = __float2int_rn(x[row * width + i] / scale);
    if (lane == 0) scales[row] = scale;
}

__device__ inline float squaredDistance(float4 s, float x, float y, float z) {
    return (s.x - x) * (s.x - x) + (s.y - y) * (s.y - y) + (s.z - z) * (s.z - z);
}

KERNEL tiledGemm(int n, IN(float) a, IN(float) b, OUT(float) c, int, int) {
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    int row = globalY(), column = globalX(), y = threadIdx.y, x = threadIdx.x;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        left[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        right[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    if (row < n && column < n) c[row * n + column] = sum;
}

KERNEL mriQ(IN(float4) samples, IN(Vec3) voxels, OUT(float) real, OUT(float) imaginary, int n, int count) {
    int i = globalX();
    if (i >= n) return;
    Vec3 voxel = voxels[i];
    float re = 0, im = 0;
    for (int k = 0; k < count; k++) {
        float4 sample = samples[k];
        float phase = 6.2831855f * (sample.x * voxel.x + sample.y * voxel.y + sample.z * voxel.z);
        re += sample.w * cosf(phase);
        im += sample.w * sinf(phase);
    }
    real[i] = re;
    imaginary[i] = im;
}

KERNEL gridding(float radius, IN(float4) samples, OUT(float) grid, int count, int n) {
    if (globalX() >= count) return;
    float4 s = samples[globalX()];
    auto first = [=](float centre) { return max((int) ceilf(centre - radius), 0); };
    auto last = [=](float centre) { return min((int) floorf(centre + radius), n - 1); };
    for (int z = first(s.z); z <= last(s.z); z++) {
        for (int y = first(s.y); y <= last(s.y); y++) {
            for (int x = first(s.x); x <= last(s.x); x++) {
                float window = 1 - squaredDistance(s, x, y, z) / (radius * radius);
                if (window > 0) atomicAdd(&grid[(z * n + y) * n + x], s.w * window * window);
            }
        }
    }
}

KERNEL sad(IN(unsigned char) frame, IN(unsigned char) reference, OUT(int) sums, int, int columns, int) {
    constexpr int SIDE = 8, SHIFTS = 17;
    int shift = globalX(), column = globalY(), row = blockIdx.z;
    if (shift >= SHIFTS * SHIFTS || column >= columns) return;
    int width = columns * SIDE, padded = width + SHIFTS - 1, top = row * SIDE, left = column * SIDE;
    int down = shift / SHIFTS, across = shift % SHIFTS, sum = 0;
    for (int y = top; y < top + SIDE; y++) {
        for (int x = left; x < left + SIDE; x++) {
            sum += abs(frame[y * width + x] - reference[(y + down) * padded + x + across]);
        }
    }
    sums[(row * columns + column) * SHIFTS * SHIFTS + shift] = sum;
}

KERNEL cutoffPotential(float cutoff2, IN(int) starts, IN(float4) atoms, OUT(float) potential, int n, int, int) {
    constexpr int REGION = 8;
    int x = globalX(), y = globalY(), z = blockIdx.z, regions = n / REGION;
    if (x >= n || y >= n) return;
    int region = (z / REGION * regions + y / REGION) * regions + x / REGION;
    float sum = 0;
    for (int a = starts[region]; a < starts[region + 1]; a++) {
        float4 atom = atoms[a];
        float r2 = squaredDistance(atom, x % REGION, y % REGION, z % REGION);
        if (r2 < cutoff2) {
            float s = 1 - r2 / cutoff2;
            sum += atom.w / sqrtf(r2) * s * s;
        }
    }
    potential[(z * n + y) * n + x] = sum;
}

KERNEL latticeBoltzmann(float omega, IN(signed char) walls, IN(float) from, OUT(float) to, int width, int height) {
    constexpr int SPEEDS = 9;
    constexpr int EAST[] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, NORTH[] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
    constexpr int OPPOSITE[] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
    constexpr float WEIGHTS[] = {4.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};
    int x = globalX(), y = globalY();
    if (x >= width || y >= height) return;
    auto wrap = [](int i, int n) { return i < 0 ? i + n : i < n ? i : i - n; };
    float f[SPEEDS], density = 0, u = 0, v = 0;
    for (int q = 0; q < SPEEDS; q++) {
        f[q] = from[(q * height + wrap(y - NORTH[q], height)) * width + wrap(x - EAST[q], width)];
    }
    if (walls[y * width + x] == 0) {
        for (int q = 0; q < SPEEDS; q++) to[(OPPOSITE[q] * height + y) * width + x] = f[q];
        return;
    }
    for (int q = 0; q < SPEEDS; q++) {
        density += f[q];
        u += EAST[q] * f[q];
        v += NORTH[q] * f[q];
    }
    u /= density;
    v /= density;
    for (int q = 0; q < SPEEDS; q++) {
        float along = EAST[q] * u + NORTH[q] * v;
        float balance = WEIGHTS[q] * density * (1 + 3 * along + 4.5f * along * along - 1.5f * (u * u + v * v));
        to[(q * height + y) * width + x] = f[q] + omega * (balance - f[q]);
    }
}

KERNEL pairAngles(IN(Vec3) stars, IN(float) edges, OUT(unsigned long long) counts, int n) {
    constexpr int BINS = 32;
    __shared__ int own[BINS];
    if (threadIdx.x < BINS) own[threadIdx.x] = 0;
    __syncthreads();
    Vec3 star = stars[blockIdx.x];
    for (int j = blockIdx.x + 1 + threadIdx.x; j < n; j += BLOCK) {
        float cosine = dot(star, stars[j]);
        int low = 0, high = BINS;
        while (high - low > 1) {
            int middle = (low + high) / 2;
            if (cosine >= edges[middle]) low = middle;
            else high = middle;
        }
        atomicAdd(&own[low], 1);
    }
    __syncthreads();
    if (threadIdx.x < BINS) atomicAdd(&counts[threadIdx.x], (unsigned long long) own[threadIdx.x]);
}

KERNEL jointHistogram(IN(unsigned char) first, IN(unsigned char) second, OUT(int) counts, int n) {
    int i = globalX();
    if (i < n) atomicAdd(&counts[first[i] * 256 + second[i]], 1);
}

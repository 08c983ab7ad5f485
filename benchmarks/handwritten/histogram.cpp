#include "input.h"

struct Job : MapReduce<Job, Chunk, int, long, array_container<int, long, sum_combiner, 768>> {
    void map(Chunk chunk, map_container& out) const {
        while (chunk.at < chunk.end) {
            for (int base = 0; base < 768; base += 256) {
                emit_intermediate(out, base + chunk.next<uint8_t>(), 1);
            }
        }
    }
};

int main(int, char** argv) {
    for (auto& [level, count] : run_on<Job>(argv[1])) {
        printf("%d\t%ld\n", level, count);
    }
}

#include "input.h"

struct Job : MapReduce<Job, Chunk, int, long, array_container<int, long, sum_combiner, 32>> {
    void map(Chunk chunk, map_container& out) const {
        for_each_word(chunk.at, chunk.end, [&](auto word) { emit_intermediate(out, std::min<int>(word.size(), 20), 1); });
    }
};

int main(int, char** argv) {
    for (auto& [length, count] : run_on<Job>(argv[1])) {
        printf("%d\t%ld\n", length, count);
    }
}

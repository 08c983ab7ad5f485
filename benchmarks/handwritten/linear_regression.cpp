#include "input.h"

struct Job : MapReduce<Job, Chunk, int, double, array_container<int, double, sum_combiner, 5>> {
    void map(Chunk chunk, map_container& out) const {
        while (chunk.at < chunk.end) {
            double x = chunk.next<double>();
            double y = chunk.next<double>();
            double terms[] = {1, x, y, x * x, x * y};
            for (int key = 0; key < 5; key++) {
                emit_intermediate(out, key, terms[key]);
            }
        }
    }
};

int main(int, char** argv) {
    printf("0");
    for (auto& sum : run_on<Job>(argv[1])) {
        printf("\t%.17g", sum.val);
    }
    printf("\n");
}

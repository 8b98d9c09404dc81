#include "analysis/settling.hpp"

#include <algorithm>
#include <bit>
#include <climits>
#include <numeric>

namespace hashlife::settling {
namespace {

// The periods tried are 12, 24, ... 60. Blinkers, pulsars and the usual ships are all back
// after 12.
constexpr int kBasePeriod = 12, kMostMultiples = 5;
constexpr int kLastGeneration = 1 << 14;
constexpr size_t kExplosionChunks = 512;  // a soup that gains this many active chunks has exploded
constexpr int kReach = 2;                 // cells farther apart have no neighbour in common

// A cell that was alive at some time in the watched period.
struct Cell {
    int x, y;
    uint64_t alive;  // bit t is its state t generations into the period, up to the period itself
    int cluster = 0;
};

// A cluster's span along one axis, from low to high inclusive, and how far it moves in a period.
struct Extent {
    int low = INT_MAX, high = INT_MIN, move = 0;

    void include(int at) { low = std::min(low, at), high = std::max(high, at); }
};

struct Cluster {
    Extent x, y;  // of all its phases

    bool moves() const { return x.move || y.move; }
};

int floor_divide(int a, int b) { return a / b - (a % b < 0); }

// Whether the boxes of two clusters are within reach after some whole number of periods.
bool may_meet(const Cluster& a, const Cluster& b) {
    int first = 0, last = INT_MAX;
    for (const auto axis : {&Cluster::x, &Cluster::y}) {
        Extent behind = a.*axis, ahead = b.*axis;
        if (behind.move < ahead.move) std::swap(behind, ahead);
        const int speed = behind.move - ahead.move;
        const int near = ahead.low - behind.high - kReach, far = ahead.high - behind.low + kReach;
        if (far < 0 || (!speed && near > 0)) return false;
        if (!speed) continue;
        first = std::max(first, -floor_divide(-near, speed));
        last = std::min(last, far / speed);
    }
    return first <= last;
}

// One period of a pattern, and the clusters that it falls into.
class Watch {
public:
    // Runs the board for the period, unless it reaches the edge.
    Watch(Mutator& mutator, Board& board, int period)
        : mutator_(mutator), start_(board.generation()), period_(period) {
        record(board);
        find_clusters();
    }

    // Whether every cluster is back to its first shape. This works out how far each has moved.
    bool repeats() {
        std::vector<Shape> before = cells_by_cluster(0), after = cells_by_cluster(period_);
        for (size_t i = 0; i < clusters_.size(); ++i) {
            if (before[i].empty() || before[i].size() != after[i].size()) return false;
            clusters_[i].x.move = after[i][0][0] - before[i][0][0];
            clusters_[i].y.move = after[i][0][1] - before[i][0][1];
            for (Shape* shape : {&before[i], &after[i]}) {
                const auto [left, top] = shape->front();
                for (auto& [x, y] : *shape) x -= left, y -= top;
            }
        }
        shapes = std::move(before);
        return shapes == after;
    }

    bool stays_apart() const {
        for (const Cluster& ship : clusters_) {
            if (!ship.moves()) continue;
            mutator_.safepoint();
            for (const Cluster& other : clusters_) {
                const bool alike = ship.x.move == other.x.move && ship.y.move == other.y.move;
                if (!alike && may_meet(ship, other)) return false;
            }
        }
        return true;
    }

    // Whether the board holds just the clusters, each where it would be at the board's generation
    // if it had always been repeating, and none overlapping another. If not, the board is left
    // spoilt.
    bool is_all_of(Board& board) {
        const int periods = floor_divide(board.generation() - start_, period_);
        const int phase = board.generation() - start_ - periods * period_;
        expected_.resize(cells_.size());
        size_t count = 0;
        for (const Cell& cell : cells_) {
            const auto& [x, y] = clusters_[cell.cluster];
            expected_[count] = {cell.x + periods * x.move, cell.y + periods * y.move};
            count += cell.alive >> phase & 1;
        }
        return board.holds_exactly(std::span(expected_).first(count));
    }

    std::vector<Shape> shapes;  // of the clusters; filled in by `repeats`

private:
    void record(Board& board) {
        const size_t phases = period_ + 1;
        std::vector<Board::Chunk> history;  // all the phases of each used chunk in turn
        for (size_t phase = 0; phase < phases && !board.reached_edge(); ++phase) {
            mutator_.safepoint();
            if (phase) board.step();
            history.resize(board.used().size() * phases);
            for (size_t i = 0; i < board.used().size(); ++i) {
                history[i * phases + phase] = board.chunk(board.used()[i]);
            }
        }
        for (size_t i = 0; i < history.size() / phases; ++i) {
            list_cells(board.used()[i], std::span(history).subspan(i * phases, phases));
        }
        std::sort(cells_.begin(), cells_.end(), [](const Cell& a, const Cell& b) {
            return std::pair(a.y, a.x) < std::pair(b.y, b.x);
        });
    }

    void list_cells(Board::Place place, std::span<const Board::Chunk> phases) {
        Board::Chunk ever{};
        for (const Board::Chunk& chunk : phases) {
            for (int y = 0; y < Board::kChunkSide; ++y) ever[y] |= chunk[y];
        }
        const int left = place / Board::kChunks * Board::kChunkSide;
        const int top = place % Board::kChunks * Board::kChunkSide;
        for (int y = 0; y < Board::kChunkSide; ++y) {
            for (unsigned bits = ever[y]; bits; bits &= bits - 1) {
                const int x = std::countr_zero(bits);
                uint64_t alive = 0;
                for (size_t t = 0; t < phases.size(); ++t) {
                    alive |= uint64_t(phases[t][y] >> x & 1) << t;
                }
                cells_.push_back({left + x, top + y, alive});
            }
        }
    }

    // Joins cells that are within reach, by union-find. The root of a cluster is its first cell.
    void find_clusters() {
        std::vector<int> parent(cells_.size());
        std::iota(parent.begin(), parent.end(), 0);
        const auto root = [&](int cell) {
            while (parent[cell] != cell) cell = parent[cell] = parent[parent[cell]];
            return cell;
        };
        std::array<int, kReach + 1> first_near{};  // the first cell within reach, by rows up
        for (int i = 0; i < int(cells_.size()); ++i) {
            for (int up = 0; up <= kReach; ++up) {
                const auto is_before = [&](int other, int dx) {
                    return other < i && std::pair(cells_[other].y, cells_[other].x) <
                                            std::pair(cells_[i].y - up, cells_[i].x + dx);
                };
                while (is_before(first_near[up], -kReach)) ++first_near[up];
                for (int other = first_near[up]; is_before(other, kReach + 1); ++other) {
                    const int a = root(i), b = root(other);
                    parent[std::max(a, b)] = std::min(a, b);
                }
            }
        }
        for (int i = 0; i < int(cells_.size()); ++i) {
            if (root(i) == i) clusters_.emplace_back();
            Cell& cell = cells_[i];
            cell.cluster = root(i) == i ? int(clusters_.size()) - 1 : cells_[root(i)].cluster;
            clusters_[cell.cluster].x.include(cell.x);
            clusters_[cell.cluster].y.include(cell.y);
        }
    }

    std::vector<Shape> cells_by_cluster(int phase) const {
        std::vector<Shape> lists(clusters_.size());
        for (const Cell& cell : cells_) {
            if (cell.alive >> phase & 1) lists[cell.cluster].push_back({cell.x, cell.y});
        }
        return lists;
    }

    Mutator& mutator_;
    const int start_, period_;
    std::vector<Cell> cells_;  // in reading order
    std::vector<Cluster> clusters_;
    std::vector<Position> expected_;
};

// Guesses the period of the ash. Every 12 generations it notes how many cells are changing, and it
// looks for a repeat in those numbers.
class PeriodGuesser {
public:
    // A period to watch for, or 0.
    int guess(const Board& board) {
        activity_.push_back(board.changed_cells());
        for (int lag = 1; lag <= kMostMultiples && 2 * lag < int(activity_.size()); ++lag) {
            const auto last = activity_.rbegin();
            if (board.generation() >= retry_at_[lag] &&
                std::equal(last, last + lag + 1, last + lag)) {
                return lag * kBasePeriod;
            }
        }
        return 0;
    }

    // A period that proved wrong is not offered again for a while, so that the others get a turn.
    void reject(int period, int generation) {
        retry_at_[period / kBasePeriod] = generation + ++rejections_ * 4 * period;
    }

    // Forgets the samples, since none were taken while the board was being watched.
    void restart() { activity_.clear(); }

private:
    std::vector<int> activity_;
    std::array<int, kMostMultiples + 1> retry_at_{};
    int rejections_ = 0;
};

// Steps back to the first generation at which the board holds just the watched clusters.
std::optional<Settled> trace_back(Mutator& mutator, Board& board, Watch& watch) {
    for (int lifespan = board.generation();; --lifespan) {
        mutator.safepoint();
        if (lifespan && !board.step_back()) return {};
        if (!lifespan || !watch.is_all_of(board)) return Settled{lifespan, std::move(watch.shapes)};
    }
}

}  // namespace

std::optional<Settled> settle(Mutator& mutator, Board& board, int limit) {
    const size_t most_active = board.active_chunks() + kExplosionChunks;
    PeriodGuesser guesser;
    while (board.generation() < std::min(limit, kLastGeneration)) {
        if (board.reached_edge() || board.active_chunks() > most_active) break;
        mutator.safepoint();
        board.step();
        if (board.generation() % kBasePeriod) continue;
        const int period = guesser.guess(board);
        if (!period) continue;
        Watch watch(mutator, board, period);
        if (board.reached_edge() || board.generation() > limit) break;
        if (!watch.repeats()) {
            guesser.reject(period, board.generation());
        } else if (watch.stays_apart()) {
            return trace_back(mutator, board, watch);
        }
        guesser.restart();
    }
    return {};
}

}  // namespace hashlife::settling

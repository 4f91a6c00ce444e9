// Shortest paths, a spanning tree and a sort, through the containers and algorithms of the standard library.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <queue>
#include <vector>

template <class Weight> struct Graph {
  struct Edge { int from, to; Weight weight; };
  std::vector<std::vector<Edge>> out;

  std::vector<Weight> distancesFrom(int start) const {
    std::vector<Weight> distance(out.size(), Weight(1 << 30));
    std::priority_queue<std::pair<Weight, int>, std::vector<std::pair<Weight, int>>, std::greater<>> open;
    for (open.emplace(distance[start] = 0, start); !open.empty();) {
      auto [reached, node] = open.top();
      open.pop();
      if (reached > distance[node]) continue;
      for (size_t i = 0; i < out[node].size(); i++)
        if (distance[node] + out[node][i].weight < distance[out[node][i].to])
          open.emplace(distance[out[node][i].to] = distance[node] + out[node][i].weight, out[node][i].to);
    }
    return distance;
  }

  Weight spanningWeight() const {
    std::vector<Edge> edges;
    for (auto &some : out) edges.insert(edges.end(), some.begin(), some.end());
    std::stable_sort(edges.begin(), edges.end(), [](const Edge &a, const Edge &b) { return a.weight < b.weight; });
    std::vector<int> parent(out.size());
    std::iota(parent.begin(), parent.end(), 0);
    auto root = [&](int node) {
      while (parent[node] != node) node = parent[node] = parent[parent[node]];
      return node;
    };
    Weight total = 0;
    for (auto &edge : edges)
      if (root(edge.from) != root(edge.to)) parent[root(edge.from)] = root(edge.to), total += edge.weight;
    return total;
  }
};

template <class Weight> double exercise() {
  Graph<Weight> graph;
  graph.out.resize(1500);
  unsigned seed = 3;
  for (int i = 0; i < 9000; i++) {
    seed = seed * 1103515245 + 12345;
    graph.out[i % 1500].push_back({i % 1500, int(seed / 256 % 1500), Weight(1 + seed / 65536 % 99)});
  }
  double sum = graph.spanningWeight();
  for (int start = 0; start < 4; start++)
    for (Weight distance : graph.distancesFrom(start)) sum += distance;
  return sum;
}

int main() { std::printf("%.0f %.0f\n", exercise<int>(), exercise<double>()); }

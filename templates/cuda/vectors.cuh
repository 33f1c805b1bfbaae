// OpenCL C's vectors, for a user's code.

template <class T, int N> struct named_lanes;

template <class T> struct named_lanes<T, 2> {
  union { T at[2]; struct { T x, y; }; struct { T s0, s1; }; };
};

template <class T> struct named_lanes<T, 4> {
  union { T at[4]; struct { T x, y, z, w; }; struct { T s0, s1, s2, s3; }; };
};

template <class T> struct named_lanes<T, 8> {
  union { T at[8]; struct { T s0, s1, s2, s3, s4, s5, s6, s7; }; };
};

template <class T> struct named_lanes<T, 16> {
  union { T at[16]; struct { T s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, sa, sb, sc, sd, se, sf; }; };
};

template <class T, int N> struct vector;
template <class T> constexpr int lanes_of = 1;
template <class T, int N> constexpr int lanes_of<vector<T, N>> = N;
template <class T, if_scalar<T> = 0> __device__ T lane_of(T x, int i) { return x; }
template <class T, int N> __device__ T lane_of(vector<T, N> x, int i) { return x.at[i]; }

template <bool> struct only_if {};
template <> struct only_if<true> { using type = int; };
template <class... T> using if_vector = typename only_if<(... || (lanes_of<T> > 1))>::type;

// The result of a comparison, in which true is -1.
template <int bytes> struct mask_lane { using type = signed char; };
template <> struct mask_lane<2> { using type = short; };
template <> struct mask_lane<4> { using type = int; };
template <> struct mask_lane<8> { using type = long; };

template <class T, int N>
struct alignas(sizeof(T) * (N + N % 2)) vector : named_lanes<T, N + N % 2> {
  using mask = vector<typename mask_lane<sizeof(T)>::type, N>;

  vector() = default;

  // A scalar converts by itself, but not by a cast. So a literal `(TYPE)(a, b)` that was not
  // recognised as one fails to compile, where C++ would take it for a comma operator.
  template <class S, if_scalar<S> = 0> __device__ vector(S x) {
    for (int i = 0; i < N; ++i) this->at[i] = x;
  }
  template <class S, class = if_scalar<S>> explicit vector(S) = delete;

  template <class A, class B, class... Rest> __device__ vector(A a, B b, Rest... rest) {
    static_assert(((lanes_of<A> + lanes_of<B>) + ... + lanes_of<Rest>) == N, "wrong number of lanes");
    int next = 0;
    const auto put = [&](auto part) {
      for (int i = 0; i < lanes_of<decltype(part)>; ++i) this->at[next++] = lane_of(part, i);
    };
    put(a), put(b), (put(rest), ...);
  }

  // `(TYPE)(a, b)` becomes `TYPE::of(a, b)`, and `(TYPE)x` becomes `(TYPE)(TYPE::operand)x`.
  static __device__ vector of(vector x) { return x; }
  template <class A, class B, class... Rest> static __device__ vector of(A a, B b, Rest... rest) {
    return {a, b, rest...};
  }
  struct operand {
    template <class S> __device__ operand(S x) : lanes(of(x)) {}
    named_lanes<T, N + N % 2> lanes;
  };
  explicit __device__ vector(operand x) : named_lanes<T, N + N % 2>(x.lanes) {}

  // Several lanes at once, as in `v.xy` or `v.lo`, can be read but not assigned to.
  template <int... lanes> __device__ const vector<T, sizeof...(lanes)> pick() const {
    static_assert((... && (lanes < N)), "the vector has no such lane");
    return {this->at[lanes]...};
  }
  __device__ const auto half_from(int first, int step) const {
    if constexpr (N == 2) {
      return this->at[first];
    } else {
      vector<T, (N + 1) / 2> part;
      for (int i = 0; i < (N + 1) / 2; ++i) part.at[i] = this->at[first + i * step];
      return part;
    }
  }
  __device__ const auto lo() const { return half_from(0, 1); }
  __device__ const auto hi() const { return half_from((N + 1) / 2, 1); }
  __device__ const auto even() const { return half_from(0, 2); }
  __device__ const auto odd() const { return half_from(1, 2); }

#define CLF_LANES(type, value) \
  { type all; for (int i = 0; i < N; ++i) all.at[i] = value; return all; }
#define CLF_ARITHMETIC(op, right) \
  friend __device__ vector operator op(vector a, vector b) CLF_LANES(vector, a.at[i] op right) \
  friend __device__ vector operator op##=(vector &a, vector b) { return a = a op b; }
#define CLF_COMPARISON(op) \
  friend __device__ mask operator op(vector a, vector b) CLF_LANES(mask, -(a.at[i] op b.at[i]))
  CLF_ARITHMETIC(+, b.at[i]) CLF_ARITHMETIC(-, b.at[i]) CLF_ARITHMETIC(*, b.at[i])
  CLF_ARITHMETIC(/, b.at[i]) CLF_ARITHMETIC(%, b.at[i]) CLF_ARITHMETIC(&, b.at[i])
  CLF_ARITHMETIC(|, b.at[i]) CLF_ARITHMETIC(^, b.at[i])
  CLF_ARITHMETIC(<<, (b.at[i] & (8 * sizeof(T) - 1)))
  CLF_ARITHMETIC(>>, (b.at[i] & (8 * sizeof(T) - 1)))
  CLF_COMPARISON(==) CLF_COMPARISON(!=) CLF_COMPARISON(<) CLF_COMPARISON(<=)
  CLF_COMPARISON(>) CLF_COMPARISON(>=) CLF_COMPARISON(&&) CLF_COMPARISON(||)
  friend __device__ vector operator+(vector a) { return a; }
  friend __device__ vector operator-(vector a) CLF_LANES(vector, -a.at[i])
  friend __device__ vector operator~(vector a) CLF_LANES(vector, ~a.at[i])
  friend __device__ mask operator!(vector a) CLF_LANES(mask, -!a.at[i])
#undef CLF_COMPARISON
#undef CLF_ARITHMETIC
#undef CLF_LANES
};

// Applies a function of scalars to each lane. A scalar among the arguments serves all lanes.
template <class Function, class... T> __device__ auto each_lane(Function function, T... x) {
  constexpr int lanes = (0 | ... | (lanes_of<T> > 1 ? lanes_of<T> : 0));
  vector<decltype(function(lane_of(x, 0)...)), lanes> all;
  for (int i = 0; i < lanes; ++i) all.at[i] = function(lane_of(x, i)...);
  return all;
}

template <class Function, class T, int N> __device__ auto test_lanes(Function test, vector<T, N> x) {
  return each_lane([=](T lane) { return typename mask_lane<sizeof(T)>::type(-test(lane)); }, x);
}

template <class T, class M, int N>
__device__ vector<T, N> select(vector<T, N> a, vector<T, N> b, vector<M, N> second) {
  return each_lane([](T x, T y, M mask) { return (mask >> (8 * sizeof(M) - 1)) != 0 ? y : x; }, a, b, second);
}

template <class T, int N> __device__ int any(vector<T, N> x) {
  T bits = 0;
  for (int i = 0; i < N; ++i) bits |= x.at[i];
  return bits < 0;
}

template <class T, int N> __device__ int all(vector<T, N> x) { return !any(~x); }

template <class T, int N> __device__ T dot(vector<T, N> a, vector<T, N> b) {
  T sum = a.at[0] * b.at[0];
  for (int i = 1; i < N; ++i) sum += a.at[i] * b.at[i];
  return sum;
}

template <class T, int N> __device__ T length(vector<T, N> x) {
  const T fourth = N == 4 ? x.at[N - 1] : 0, third = N > 2 ? x.at[2 % N] : 0;
  if constexpr (sizeof(T) == 4) return norm4df(x.at[0], x.at[1], third, fourth);
  else return norm4d(x.at[0], x.at[1], third, fourth);
}

template <class T, int N> __device__ T distance(vector<T, N> a, vector<T, N> b) { return length(a - b); }

template <class T, int N> __device__ vector<T, N> normalize(vector<T, N> x) {
  return length(x) == 0 ? x : x / length(x);
}

template <class T, int N> __device__ vector<T, N> cross(vector<T, N> a, vector<T, N> b) {
  vector<T, N> product = 0;
  for (int i = 0; i < 3; ++i)
    product.at[i] = a.at[(i + 1) % 3] * b.at[(i + 2) % 3] - a.at[(i + 2) % 3] * b.at[(i + 1) % 3];
  return product;
}

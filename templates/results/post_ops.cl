// The post-ops. Each takes a result and its constants, or an element of its tensor. NaN propagates.

post_t post_min(post_t x, post_t y) { return ((y < x) | (y != y)) ? y : x; }
post_t post_max(post_t x, post_t y) { return ((y > x) | (y != y)) ? y : x; }
post_t post_add(post_t x, post_t y) { return x + y; }
post_t post_sub(post_t x, post_t y) { return x - y; }
post_t post_mul(post_t x, post_t y) { return x * y; }
post_t post_div(post_t x, post_t y) { return x / y; }

// With a scale of zero, what the destination held does not count, even if it is NaN.
post_t post_sum(post_t x, post_t held, post_t alpha, post_t beta) {
  return alpha == 0 ? x : x + alpha * (held - beta);
}

post_t post_relu(post_t x, post_t alpha, post_t beta) {
  return x < 0 ? (alpha == 0 ? 0 : alpha * x) : x;
}

post_t post_linear(post_t x, post_t alpha, post_t beta) { return alpha * x + beta; }
post_t post_clip(post_t x, post_t alpha, post_t beta) { return post_min(post_max(x, alpha), beta); }
post_t post_pow(post_t x, post_t alpha, post_t beta) { return alpha * pow(x, beta); }

post_t post_hardswish(post_t x, post_t alpha, post_t beta) {
  const post_t gate = post_clip(alpha * x + beta, 0, 1);
  return gate == 0 ? 0 : x * gate;
}

post_t post_round(post_t x, post_t alpha, post_t beta) { return rint(x); }
post_t post_sqrt(post_t x, post_t alpha, post_t beta) { return sqrt(x); }
post_t post_abs(post_t x, post_t alpha, post_t beta) { return fabs(x); }
post_t post_exp(post_t x, post_t alpha, post_t beta) { return exp(x); }
post_t post_log(post_t x, post_t alpha, post_t beta) { return log(x); }

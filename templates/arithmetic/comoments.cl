// The second moments of pairs. They are sums about a pivot that follows the mean, so that a mean far
// from zero costs no accuracy. The pivot need not be the mean itself: the sums say how far off it is.

typedef struct {
  acc_t count, x, y;     // the count, and the pivot
  acc_t sum_x, sum_y;    // of the distances from the pivot
  acc_t xx, xy, yy;      // sums of their products
} comoments_t;

comoments_t comoments_zero(void) { return (comoments_t){0, 0, 0, 0, 0, 0, 0, 0}; }

// An infinity makes NaN.
comoments_t comoments_of(acc_t x, acc_t y) { return (comoments_t){1, x, y, x - x, y - y, 0, 0, 0}; }

comoments_t comoments_about(comoments_t s, acc_t x, acc_t y) {
  const acc_t dx = s.x - x, dy = s.y - y;
  const acc_t sum_x = s.sum_x + s.count * dx, sum_y = s.sum_y + s.count * dy;
  return (comoments_t){s.count, x, y, sum_x, sum_y, s.xx + dx * (s.sum_x + sum_x),
                       s.xy + (dx * s.sum_y + dy * sum_x), s.yy + dy * (s.sum_y + sum_y)};
}

comoments_t comoments_add(comoments_t a, comoments_t b) {
  const acc_t count = a.count + b.count, share = acc_share(b.count, acc_raise(1, count));
  const acc_t x = a.count == 0 ? b.x : a.x + (b.x - a.x) * share;
  const acc_t y = a.count == 0 ? b.y : a.y + (b.y - a.y) * share;
  a = comoments_about(a, x, y);
  b = comoments_about(b, x, y);
  return (comoments_t){count, x, y, a.sum_x + b.sum_x, a.sum_y + b.sum_y, a.xx + b.xx, a.xy + b.xy,
                       a.yy + b.yy};
}

comoments_t comoments_add_tile(comoments_t s, const value0_t x[TILE], const value1_t y[TILE]) {
  comoments_t tile = comoments_of(x[0], y[0]);
  tile.count = TILE;
#pragma unroll
  for (int i = 1; i < TILE; ++i) {
    const acc_t dx = (acc_t)x[i] - tile.x, dy = (acc_t)y[i] - tile.y;
    tile.sum_x += dx;
    tile.sum_y += dy;
    tile.xx += dx * dx;
    tile.xy += dx * dy;
    tile.yy += dy * dy;
  }
  return comoments_add(s, tile);
}

// The same with xx, xy and yy about the mean itself.
comoments_t comoments_centred(comoments_t s) {
  const acc_t dx = s.sum_x / s.count, dy = s.sum_y / s.count;
  s.xx = acc_max(s.xx - s.sum_x * dx, 0);
  s.xy -= s.sum_x * dy;
  s.yy = acc_max(s.yy - s.sum_y * dy, 0);
  return s;
}

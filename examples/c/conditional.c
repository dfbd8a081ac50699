// Two kinds of ?:
// The first is safe both ways, so
// it is a select. The second must
// not divide by zero: it needs a phi.
int slope(int rise, int run) {
    int height = rise < 0 ? -rise : rise;
    return run ? height / run : 0;
}

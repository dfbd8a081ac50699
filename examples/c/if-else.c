// From C to SSA
// A variable becomes a phi, and
// then the if becomes a select.
int magnitude(int x) {
    if (x < 0)
        x = -x;
    return x;
}

// A loop with &&
// The second test gets a block of
// its own, and a phi joins the two.
int find(int *a, int n, int key) {
    int i = 0;
    while (i < n && a[i] != key)
        i++;
    return i;
}

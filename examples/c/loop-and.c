// The loop goes on only while both tests hold.
int find(int *a, int n, int key) {
    int i = 0;
    while (i < n && a[i] != key)
        i++;
    return i;
}

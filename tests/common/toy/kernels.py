from subdue_dist.common.jit.compile import kernel


@kernel
def triangle(n):
    total = 0
    for i in range(n + 1):
        total += i
    return total

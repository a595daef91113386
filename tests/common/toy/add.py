def add_arguments(parser):
    parser.add_argument("end", type=int)


def run(job, args):
    from tests.common.toy.kernels import triangle

    job.ranks.allgather(None)
    total = triangle(args.end)
    compilations = sum(job.ranks.allgather(triangle.stats.cache_misses.total()))
    if job.ranks.is_master:
        print(f"{total} after {compilations} compilations")

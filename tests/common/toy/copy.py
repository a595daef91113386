from subdue_dist.common.io.files import output_file, read_bytes


def add_arguments(parser):
    parser.add_argument("source")
    parser.add_argument("target")


def run(job, args):
    if job.ranks.is_master:
        with job.phase("reading"), output_file(args.target) as file:
            file.write(read_bytes(args.source))
        if args.target != "-":
            print("copied →", args.target)

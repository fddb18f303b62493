#!/usr/bin/env python3
"""Write a performance study from records: one HTML page, with PNG and CSV files beside it.

example: analysis/report.py cpu.jsonl gpu.jsonl -o report --discussion discussion.md
"""

from pathlib import Path

from study.start import command_line, exit_on_bad_input, require, warn


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument(
        "records", type=Path, nargs="+", help="files of records, or folders of .jsonl files"
    )
    parser.add_argument(
        "-o", type=Path, required=True, metavar="DIR", dest="folder", help="where report.html goes"
    )
    parser.add_argument(
        "--discussion",
        type=Path,
        metavar="FILE.md",
        help="your own discussion and statement of AI use",
    )
    parser.add_argument(
        "--problem",
        action="append",
        default=[],
        metavar="NAME",
        help="only this problem, and in more detail; may be repeated",
    )
    arguments = parser.parse_args()
    require("pandas", "matplotlib", "jinja2", *(["markdown"] if arguments.discussion else []))
    from study.page import write_report
    from study.run_table import load
    from study.study import study_of

    with exit_on_bad_input():
        records = load(arguments.records, arguments.problem)
        warn(*records.warnings())
        study, detailed = study_of(records), bool(arguments.problem)
        print(write_report(study, arguments.discussion, arguments.folder, detailed))


if __name__ == "__main__":
    main()

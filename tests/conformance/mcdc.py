#!/usr/bin/env python3
"""Hold faultcut's suites against the condition coverage of two compilers.

Random and/or decisions, each variable once and `!` only on variables, are compiled as C and run on their
suites. Clang 19 must give `--mcdc short-circuit` suites full MC/DC, and gcc 14 must see every condition
outcome in the default suites. As a control, each compiler must find a gap in every decision once its
suite is cut short.
"""
import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Suite = dict[str, Any]
# For each decision, how many conditions or outcomes are covered, and how many there are.
Coverage = list[tuple[int, int]]
Judge = Callable[[argparse.Namespace, Path], Coverage]


@dataclass
class Check:
    judge: Judge
    flags: list[str]
    is_control: bool = False


def run(folder: Path, *command: str) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def decision(rng: random.Random, names: list[str]) -> str:
    if len(names) == 1:
        return rng.choice(['', '', '!']) + names[0]
    middle = rng.randrange(1, len(names))
    return f"({decision(rng, names[:middle])} {rng.choice(['&&', '||'])} {decision(rng, names[middle:])})"


def program(suites: list[Suite]) -> str:
    """C with a function for each decision, and a `main` that fails if any gives an unexpected outcome."""
    functions, calls = [], []
    for suite in suites:
        names = [item['name'] for item in suite['inputs']]
        parameters = ', '.join(f'int {name}' for name in names)
        functions.append(f"int {suite['name']}({parameters}) {{ if {suite['expression']} return 1; return 0; }}")
        for test in suite['tests']:
            arguments = ', '.join(str(int(test['inputs'][name])) for name in names)
            calls.append(f"  wrong |= {suite['name']}({arguments}) ^ {int(test['expected'])};")
    return '\n'.join([*functions, 'int main(void) {', '  int wrong = 0;', *calls, '  return wrong;', '}', ''])


def clang(tools: argparse.Namespace, folder: Path) -> Coverage:
    run(folder, tools.clang, '-fprofile-instr-generate', '-fcoverage-mapping', '-fcoverage-mcdc', 'main.c', '-o', 'main')
    run(folder, './main')
    run(folder, tools.llvm_profdata, 'merge', 'default.profraw', '-o', 'main.profdata')
    export = json.loads(run(folder, tools.llvm_cov, 'export', 'main', '-instr-profile=main.profdata'))
    # A record ends with whether each of its conditions has a pair.
    return [(sum(record[-1]), len(record[-1])) for record in export['data'][0]['files'][0]['mcdc_records']]


def gcc(tools: argparse.Namespace, folder: Path) -> Coverage:
    run(folder, tools.gcc, '--coverage', '-fcondition-coverage', 'main.c', '-o', 'main')
    run(folder, './main')
    report = json.loads(run(folder, tools.gcov, '--conditions', '--json-format', '--stdout', 'main.c'))
    lines = report['files'][0]['lines']
    return [(found['covered'], found['count']) for line in lines for found in line.get('conditions', [])]


def holds(check: Check, tools: argparse.Namespace, specification: str) -> bool:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / 'random.spec').write_text(specification)
        output = run(folder, tools.faultcut, 'generate', 'random.spec', '--format', 'json', *check.flags)
        suites = json.loads(output)['decisions']
        if check.is_control:
            # Two tests are too few for gcc on any decision; for clang, one below the minimum is.
            for suite in suites:
                del suite['tests'][2 if check.judge is gcc else -1:]
        (folder / 'main.c').write_text(program(suites))
        coverage = check.judge(tools, folder)
    full = sum(covered == count for covered, count in coverage)
    covered, count = map(sum, zip(*coverage))
    title = ' '.join([check.judge.__name__, *check.flags, *['(cut short)'] * check.is_control])
    print(f'{title}: {full} of {len(coverage)} decisions in full, {covered} of {count} covered')
    return len(coverage) == tools.count and full == (0 if check.is_control else tools.count)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument('faultcut', type=lambda path: str(Path(path).resolve()), help='the binary to check')
    for tool, default in [('clang', 'clang-19'), ('llvm-profdata', 'llvm-profdata-19'), ('llvm-cov', 'llvm-cov-19'),
                          ('gcc', 'gcc-14'), ('gcov', 'gcov-14')]:
        parser.add_argument(f'--{tool}', default=default, help=f'default: {default}')
    parser.add_argument('--count', type=int, default=50, help='how many decisions')
    parser.add_argument('--seed', type=int, default=1)
    tools = parser.parse_args()
    rng = random.Random(tools.seed)
    texts = [decision(rng, [f'v{at}' for at in range(rng.randint(2, 14))]) for _ in range(tools.count)]
    specification = ''.join(f'd{at}: {text}\n' for at, text in enumerate(texts))
    plain = ['--faults', 'none', '--mcdc']
    checks = [
        Check(clang, ['--mcdc', 'short-circuit']),
        Check(clang, [*plain, 'short-circuit']),
        Check(clang, [*plain, 'unique-cause']),
        Check(clang, [*plain, 'short-circuit'], is_control=True),
        Check(gcc, []),
        Check(gcc, [*plain, 'masking']),
        Check(gcc, [], is_control=True),
    ]
    return int(not all([holds(check, tools, specification) for check in checks]))


if __name__ == '__main__':
    sys.exit(main())

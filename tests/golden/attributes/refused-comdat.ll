; RUN: --stop-after=parse
$group = comdat largest

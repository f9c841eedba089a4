; RUN: --stop-after=parse
%t = type { i32, %t }

; RUN: --stop-after=parse
target datalayout = "E-i64:64"

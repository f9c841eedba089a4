; RUN: --stop-after=parse
@v = addrspace(1) global i32 1 #0
attributes #0 = { "data-section"="mine" }

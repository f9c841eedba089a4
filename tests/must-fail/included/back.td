include "../cycles.td"

// A dword of a tuple at a variable index. Legalization leaves these only where the index is uniform.

multiclass IndexedMoves<Predicate where, string unit, ValueType tuple> {
  def Read : Pat<(where (i32 (extract tuple:$vector, $index))),
                 (!cast<Instruction>(unit#"_INDIRECT_REG_READ_MOVREL_B32_V"#tuple.Lanes) $vector, $index)>;
  def Write : Pat<(where (tuple (insert $vector, i32:$element, $index))),
                  (!cast<Instruction>(unit#"_INDIRECT_REG_WRITE_MOVREL_B32_V"#tuple.Lanes) $vector, $element, $index)>;
}
foreach tuple = [v8i32, v16i32] in {
  defm IndexedScalar#tuple.Lanes : IndexedMoves<uniform, "S", tuple>;
  defm IndexedVector#tuple.Lanes : IndexedMoves<divergent, "V", tuple>;
}

foreach tuple = [v8i32, v16i32] in {
  def IndexModeRead#tuple.Lanes : Pat<(divergent (i32 (extract tuple:$vector, $index))),
                                      (!cast<Instruction>("V_INDIRECT_REG_READ_GPR_IDX_B32_V"#tuple.Lanes) $vector, $index)>;
  def IndexModeWrite#tuple.Lanes
      : Pat<(divergent (tuple (insert $vector, i32:$element, $index))),
            (!cast<Instruction>("V_INDIRECT_REG_WRITE_GPR_IDX_B32_V"#tuple.Lanes) $vector, $element, $index)>;
}

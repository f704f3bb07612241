"""Words and text models: tokens, stems, stop lists, the encoder and its download."""

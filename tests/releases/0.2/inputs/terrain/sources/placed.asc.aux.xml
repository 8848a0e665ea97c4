<PAMDataset><PAMRasterBand band="1"><Offset>2.5</Offset><Scale>0.5</Scale></PAMRasterBand></PAMDataset>

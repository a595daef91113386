<?xml version="1.0" encoding="UTF-8"?>
<cookbook>
  <recipe name="flatbread">
    <title/>
    <ingredients><item><amount/><unit/></item><item><amount/></item></ingredients>
    <method><step/><step><timer/></step><step><heat/><timer/></step></method>
  </recipe>
  <recipe name="lentil soup">
    <title/>
    <serves/>
    <ingredients><item><amount/><unit/></item><item><amount/><unit/></item><item/></ingredients>
    <method><step><heat/></step><step><heat/><timer/></step><step/></method>
  </recipe>
  <recipe name="green salad">
    <title/>
    <ingredients><item><amount/></item><item/></ingredients>
    <method><step/></method>
    <serves/>
  </recipe>
  <recipe name="apple pie">
    <title/>
    <serves/>
    <part>
      <title/>
      <ingredients><item><amount/><unit/></item><item><amount/><unit/></item></ingredients>
      <method><step/><step><timer/></step></method>
    </part>
    <part>
      <title/>
      <ingredients><item><amount/></item><item><amount/><unit/></item></ingredients>
      <method><step><heat/><timer/></step></method>
    </part>
  </recipe>
  <recipe name="porridge">
    <title/>
    <serves/>
    <ingredients><item><amount/><unit/></item></ingredients>
    <method><step><timer/><heat/></step></method>
    <note/>
  </recipe>
  <recipe name="dumplings">
    <title/>
    <part>
      <title/>
      <ingredients><item><amount/><unit/></item><item/></ingredients>
      <method><step/><step><timer/></step></method>
    </part>
    <method><step/><step><heat/><timer/></step></method>
    <note/>
  </recipe>
</cookbook>

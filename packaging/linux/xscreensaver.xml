<?xml version="1.0" encoding="UTF-8"?>
<screensaver name="liquide" _label="liquide" gl="yes">
  <command arg="screensaver"/>
  <command arg="--root"/>

  <select id="preset">
    <option id="own" _label="The look of the liquide window"/>
    <option id="default" _label="Glowing silk" arg-set="--preset=default"/>
    <option id="storm" _label="Storm" arg-set="--preset=storm"/>
    <option id="stardust" _label="Stardust" arg-set="--preset=stardust"/>
    <option id="smoke" _label="Smoke" arg-set="--preset=smoke"/>
    <option id="mandala" _label="Mandala" arg-set="--preset=mandala"/>
    <option id="calm" _label="Calm" arg-set="--preset=calm"/>
    <option id="jellyfish" _label="Jellyfish" arg-set="--preset=jellyfish"/>
    <option id="lava" _label="Lava" arg-set="--preset=lava"/>
    <option id="marble" _label="Marbled paper" arg-set="--preset=marble"/>
  </select>

  <select id="energy">
    <option id="usual" _label="The usual energy"/>
    <option id="drift" _label="A slow drift" arg-set="--set=ambient_energy=0.3"/>
    <option id="wild" _label="A storm" arg-set="--set=ambient_energy=2.5"/>
  </select>

  <boolean id="tour" _label="Tour the presets" arg-set="--set=tour=60"/>

  <_description>
Glowing dye in a simulated fluid that stirs itself.

After Jos Stam's Stable Fluids, and Pavel Dobryakov's WebGL Fluid Simulation.
  </_description>
</screensaver>
